use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use quote::quote;

pub fn expand(register: syn::Path) -> syn::Result<TokenStream> {
    let name = crate::pack_name();
    let crate_folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let manifest = (crate_folder.ancestors())
        .map(|folder| folder.join("manifests").join(format!("{name}.toml")))
        .find(|path| path.is_file())
        .ok_or_else(|| {
            let message = format!(
                "there is no manifests/{name}.toml in this crate's folder or above it; \
                 make one with the lines `name = \"{name}\"` and `version = \"0.1.0\"`"
            );
            syn::Error::new(Span::call_site(), message)
        })?;
    let manifest = manifest.to_string_lossy();
    let english = crate::messages::embedded()?;
    Ok(quote! {
        ::mudhost_pack_api::__export!(#name, include_bytes!(#manifest), #english, #register);
    })
}
