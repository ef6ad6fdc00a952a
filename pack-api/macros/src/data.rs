//! Implements `Data`: the schema, and the fixed layout where there is one.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Error, Ident};

use crate::field::{Field, serde_default};

pub fn implement(input: &DeriveInput, all_default: bool) -> syn::Result<TokenStream> {
    let name = &input.ident;
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(&input.generics, "the host cannot describe a generic type"));
    }
    let private = quote!(::mudhost_pack_api::__private);
    let body = match &input.data {
        syn::Data::Struct(data) => {
            let fields = parse_fields(name, &data.fields)?;
            let whole = serde_default(&input.attrs)?
                .or_else(|| all_default.then(|| quote!(::core::default::Default::default())));
            let (record, layout) = (record(name, &fields, whole.as_ref()), fixed_layout(&fields));
            quote! {
                fn schema() -> #private::Schema { #private::Schema::Struct(#record) }
                #layout
            }
        }
        syn::Data::Enum(data) => {
            serde_default(&input.attrs)?;
            let variants = (data.variants.iter())
                .map(|variant| {
                    serde_default(&variant.attrs)?;
                    Ok(record(&variant.ident, &parse_fields(name, &variant.fields)?, None))
                })
                .collect::<syn::Result<Vec<_>>>()?;
            let name = name.to_string();
            quote! {
                fn schema() -> #private::Schema {
                    #private::Schema::Enum { name: #name.into(), variants: ::std::vec![#(#variants),*] }
                }
            }
        }
        syn::Data::Union(_) => {
            return Err(Error::new(name.span(), "the host cannot describe a union"));
        }
    };
    Ok(quote! {
        #[automatically_derived]
        impl ::mudhost_pack_api::Data for #name { #body }
    })
}

/// The host looks only at the fields of the types that it knows by name.
pub fn check_expects_nothing(input: &DeriveInput) -> syn::Result<()> {
    let all: Vec<_> = match &input.data {
        syn::Data::Struct(data) => vec![&data.fields],
        syn::Data::Enum(data) => data.variants.iter().map(|it| &it.fields).collect(),
        syn::Data::Union(_) => vec![],
    };
    for fields in all {
        if let Some(field) = Field::parse_all(fields)?.iter().find(|it| !it.expectations.is_empty())
        {
            let message = "`has` and `asset` go on the fields of a component, event or the like, and not of plain `Data` or of an enum";
            return Err(Error::new_spanned(&field.ty, message));
        }
    }
    Ok(())
}

fn parse_fields(owner: &Ident, fields: &syn::Fields) -> syn::Result<Vec<Field>> {
    let fields = Field::parse_all(fields)?;
    match fields.iter().find(|field| mentions(field.ty.to_token_stream(), owner)) {
        Some(field) => Err(Error::new_spanned(
            &field.ty,
            "the host cannot describe a type that contains itself; make the parts entities",
        )),
        None => Ok(fields),
    }
}

/// Whether a type holds `owner` itself, and not a namesake from another module or a timer's id.
fn mentions(tokens: TokenStream, owner: &Ident) -> bool {
    let mut before = String::new();
    tokens.into_iter().any(|token| {
        let is_other = before.ends_with(':') || before.ends_with("TimerId<");
        before += &token.to_string();
        match &token {
            TokenTree::Ident(ident) => !is_other && (ident == owner || ident == "Self"),
            TokenTree::Group(group) => mentions(group.stream(), owner),
            _ => false,
        }
    })
}

fn record(name: &Ident, fields: &[Field], whole: Option<&TokenStream>) -> TokenStream {
    let (name, fields) = (name.to_string(), fields.iter().map(|field| field.describe(whole)));
    quote! {
        ::mudhost_pack_api::__private::Record { name: #name.into(), fields: ::std::vec![#(#fields),*] }
    }
}

fn fixed_layout(fields: &[Field]) -> TokenStream {
    let api = quote!(::mudhost_pack_api);
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    quote! {
        const FIXED_SIZE: ::core::option::Option<usize> =
            #api::__private::total_size(&[#(<#types as #api::Data>::FIXED_SIZE),*]);

        #[inline]
        fn write_fixed(&self, _out: &mut &mut [u8]) {
            #(#api::Data::write_fixed(&self.#members, _out);)*
        }

        #[inline]
        fn read_fixed(_bytes: &mut &[u8]) -> Self {
            Self { #(#members: #api::Data::read_fixed(_bytes),)* }
        }
    }
}
