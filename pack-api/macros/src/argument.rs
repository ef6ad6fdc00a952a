//! `#[derive(Argument)]`: an enum as a choice of words.

use heck::ToKebabCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Result, ext::IdentExt};

pub fn implement(input: DeriveInput) -> Result<TokenStream> {
    let variants = match &input.data {
        Data::Enum(it) if it.variants.iter().all(|it| matches!(it.fields, Fields::Unit)) => {
            it.variants.iter().map(|it| &it.ident).collect()
        }
        _ => Vec::new(),
    };
    let name = &input.ident;
    if variants.is_empty() {
        let message = "`Argument` is derived for an enum whose variants have no fields; \
                       implement it for any other type";
        return Err(Error::new_spanned(name, message));
    }
    let words: Vec<_> = variants.iter().map(|it| it.unraw().to_string().to_kebab_case()).collect();
    Ok(quote! {
        impl ::mudhost_pack_api::Argument for #name {
            const SYNTAX: ::mudhost_pack_api::Syntax =
                ::mudhost_pack_api::Syntax::Choice(&[#(#words),*]);

            fn read(
                _: &mut ::mudhost_pack_api::World,
                _: ::mudhost_pack_api::Entity,
                words: &str,
            ) -> ::mudhost_pack_api::Outcome<Self> {
                match words {
                    #(#words => ::core::result::Result::Ok(Self::#variants),)*
                    _ => ::mudhost_pack_api::fail(),
                }
            }
        }
    })
}
