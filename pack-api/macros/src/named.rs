//! Makes a struct known to the host by name, version and kind.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, LitInt, LitStr, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Component,
    Relation,
    Resource,
    Document,
    Event,
    Timer,
    Question,
    Function,
    Settings,
    Job,
}

/// The `#[data(...)]` options of a whole type.
#[derive(Default)]
pub struct Options {
    pub all_default: bool,
    pack: Option<String>,
    name: Option<String>,
    version: Option<u32>,
    cancellable: bool,
    exclusive: bool,
    acyclic: bool,
    destroy_with_target: bool,
    returns: Option<Type>,
}

impl Options {
    pub fn parse(input: &DeriveInput, kind: Option<Kind>) -> syn::Result<Self> {
        let mut allowed = vec!["default"];
        allowed.extend(kind.map_or(&[][..], |_| &["name", "version", "pack"]));
        allowed.extend(match kind {
            Some(Kind::Event) => &["cancellable"][..],
            Some(Kind::Relation) => &["exclusive", "acyclic", "destroy_with_target"],
            Some(Kind::Function | Kind::Job) => &["returns"],
            _ => &[],
        });
        let mut options = Self::default();
        for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("data")) {
            attribute.parse_nested_meta(|meta| {
                let option = meta.path.to_token_stream().to_string();
                let text = || meta.value()?.parse::<LitStr>().map(|text| text.value());
                match allowed.iter().copied().find(|&allowed| allowed == option) {
                    Some("default") => options.all_default = true,
                    Some("pack") => options.pack = Some(text()?),
                    Some("name") => options.name = Some(text()?),
                    Some("version") => {
                        options.version = Some(meta.value()?.parse::<LitInt>()?.base10_parse()?);
                    }
                    Some("cancellable") => options.cancellable = true,
                    Some("exclusive") => options.exclusive = true,
                    Some("acyclic") => options.acyclic = true,
                    Some("destroy_with_target") => options.destroy_with_target = true,
                    Some("returns") => options.returns = Some(meta.value()?.parse()?),
                    _ => return Err(meta.error(format!("this type takes: {}", allowed.join(", ")))),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

pub fn implement(input: &DeriveInput, kind: Kind, options: &Options) -> syn::Result<TokenStream> {
    let ident = &input.ident;
    if !matches!(input.data, syn::Data::Struct(_)) {
        let message = "the host stores structs; derive `Data` for this and make it a field of one";
        return Err(syn::Error::new(ident.span(), message));
    }
    if kind == Kind::Job && options.returns.is_none() {
        let message = "name the event that carries the job's result: #[data(returns = Finished)]";
        return Err(syn::Error::new(ident.span(), message));
    }
    let api = quote!(::mudhost_pack_api);
    let private = quote!(#api::__private);
    let Options { cancellable, exclusive, acyclic, destroy_with_target, .. } = options;
    let returns = options.returns.as_ref().map_or(quote!(()), ToTokens::to_token_stream);
    let variant = format_ident!("{kind:?}");
    let (details, traits) = match kind {
        Kind::Event => {
            let marker = cancellable.then(|| quote!(impl #api::Cancellable for #ident {}));
            (
                quote!({ cancellable: #cancellable }),
                quote!(impl #api::EventType for #ident {} #marker),
            )
        }
        Kind::Relation => (
            quote!({ exclusive: #exclusive, acyclic: #acyclic, destroy_with_target: #destroy_with_target }),
            quote!(impl #api::Relation for #ident {}),
        ),
        Kind::Function => (
            quote!({ returns: <#returns as #api::Data>::schema() }),
            quote!(impl #api::Function for #ident { type Returns = #returns; }),
        ),
        Kind::Job => (quote!(), quote!(impl #api::Job for #ident { type Returns = #returns; })),
        _ => (quote!(), quote!(impl #api::#variant for #ident {})),
    };
    let pack = options.pack.clone().unwrap_or_else(crate::pack_name);
    let name = options.name.clone().unwrap_or_else(|| ident.to_string());
    let version = options.version.unwrap_or(1);
    Ok(quote! {
        const _: () = {
            static INFO: #private::TypeInfo = #private::TypeInfo::new(
                #pack,
                #name,
                #version,
                || #private::Kind::#variant #details,
                <#ident as #api::Data>::schema,
            );
            #private::inventory::submit!(#private::Linked(&INFO));

            impl #api::Named for #ident {
                #[inline]
                fn info() -> &'static #private::TypeInfo { &INFO }
            }
            #traits
        };
    })
}
