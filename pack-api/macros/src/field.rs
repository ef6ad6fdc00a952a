//! One field of a struct or variant, with its `#[data(...)]` options.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Expr, Fields, LitStr, Member, Token, Type, parse::Parse, spanned::Spanned};

pub struct Field {
    pub member: Member,
    pub ty: Type,
    default: Option<TokenStream>,
    rules: Vec<TokenStream>,
    /// Each a pair of the field's name and an `Expected`.
    pub expectations: Vec<TokenStream>,
}

/// What `#[serde(default)]` says. Any other serde option could make the bytes disagree with the
/// schema, so it is refused.
pub fn serde_default(attributes: &[Attribute]) -> syn::Result<Option<TokenStream>> {
    let mut default = None;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("default") {
                return Err(meta.error("the host cannot describe a type with this serde option"));
            }
            default = Some(if meta.input.peek(Token![=]) {
                let function: syn::Path = meta.value()?.parse::<LitStr>()?.parse()?;
                quote!(#function())
            } else {
                quote!(::core::default::Default::default())
            });
            Ok(())
        })?;
    }
    Ok(default)
}

impl Field {
    pub fn parse_all(fields: &Fields) -> syn::Result<Vec<Self>> {
        let members: Vec<_> = fields.members().collect();
        let pairs = fields.iter().zip(&members);
        pairs.map(|(field, member)| Self::parse(field, member.clone(), &members)).collect()
    }

    fn parse(field: &syn::Field, member: Member, siblings: &[Member]) -> syn::Result<Self> {
        let private = quote!(::mudhost_pack_api::__private);
        let ty = field.ty.clone();
        let (mut default, mut rules) = (serde_default(&field.attrs)?, Vec::new());
        let (mut expectations, own_name) = (Vec::new(), name(&member));
        for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("data")) {
            attribute.parse_nested_meta(|meta| {
                let option = meta.path.to_token_stream().to_string();
                let value = || meta.value()?.parse::<Expr>();
                match option.as_str() {
                    "default" if meta.input.peek(Token![=]) => {
                        default = Some(match value()? {
                            text @ Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }) => {
                                quote!(#text.into())
                            }
                            other => other.into_token_stream(),
                        });
                    }
                    "default" => default = Some(quote!(::core::default::Default::default())),
                    "min" | "max" | "min_len" | "max_len" => {
                        let (function, bound) = (&meta.path, value()?);
                        rules.push(quote!(#private::#function::<#ty>((#bound) as _)));
                    }
                    "not_empty" => rules.push(quote!(#private::min_len::<#ty>(1))),
                    "at_most" | "follows" => {
                        let other: LitStr = meta.value()?.parse()?;
                        if !siblings.iter().any(|sibling| name(sibling) == other.value()) {
                            return Err(syn::Error::new(other.span(), "there is no such field"));
                        }
                        rules.push(match option.as_str() {
                            "at_most" => quote!(#private::at_most::<#ty>(#other)),
                            _ => quote!(#private::Rule::Follows(#other.into())),
                        });
                    }
                    "has" => {
                        let component: Type = meta.value()?.parse()?;
                        expectations.push(quote!((#own_name, #private::has::<#component>())));
                    }
                    "one_of" => {
                        let list;
                        syn::parenthesized!(list in meta.input);
                        let mut words = list.parse_terminated(<LitStr as Parse>::parse, Token![,])?.into_iter();
                        let is_path = |path: &LitStr| {
                            matches!(path.value().split('.').collect::<Vec<_>>()[..], [field, _, _]
                                if siblings.iter().any(|sibling| name(sibling) == field))
                        };
                        let Some(path) = words.next().filter(is_path) else {
                            return Err(meta.error(
                                "start with another field, its component's list and the items' \
                                 field, as in `one_of(\"quest.stages.name\")`",
                            ));
                        };
                        expectations.push(quote!((#own_name, #private::Expected::OneOf {
                            path: #path.into(),
                            others: ::std::vec![#(#words.into()),*],
                        })));
                    }
                    "asset" => expectations.push(quote!((#own_name, #private::Expected::Asset))),
                    "coins" => expectations.push(quote!((#own_name, #private::Expected::Coins))),
                    "builders" => meta.parse_nested_meta(|meta| {
                        let allowed = allowed(&meta)?;
                        expectations.push(quote!((#own_name, #private::Expected::FromBuilders(#allowed))));
                        Ok(())
                    })?,
                    "secret" => rules.push(quote!(#private::Rule::Secret)),
                    _ => {
                        return Err(meta.error(
                            "a field takes `default`, `min`, `max`, `at_most`, `follows`, `not_empty`, \
                             `min_len`, `max_len`, `has`, `one_of`, `asset`, `coins`, `builders` and \
                             `secret`",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(Self { member, ty, default, rules, expectations })
    }

    /// An expression of type `Field`. `whole` is the default of the struct, if it has one.
    pub fn describe(&self, whole: Option<&TokenStream>) -> TokenStream {
        let Self { member, ty, rules, .. } = self;
        let from_whole = whole.map(|whole| quote!({ let whole: Self = #whole; whole.#member }));
        let default = match self.default.clone().or(from_whole) {
            Some(value) => quote!(::core::option::Option::Some(#value)),
            None => quote!(::core::option::Option::None),
        };
        let name = name(member);
        quote_spanned! {ty.span()=>
            ::mudhost_pack_api::__private::field::<#ty>(#name, #default, ::std::vec![#(#rules),*])
        }
    }
}

/// What is inside `builders(...)`.
fn allowed(meta: &syn::meta::ParseNestedMeta) -> syn::Result<TokenStream> {
    let private = quote!(::mudhost_pack_api::__private);
    Ok(match meta.path.to_token_stream().to_string().as_str() {
        "any" => quote!(#private::Allowed::Any),
        "near" => quote!(#private::Allowed::Near),
        "present" => quote!(#private::Allowed::Present),
        "harmed" => quote!(#private::Allowed::Harmed),
        "own" => quote!(#private::Allowed::Own),
        "effect" => quote!(#private::Allowed::Effect),
        "anywhere" => quote!(#private::Allowed::Anywhere),
        "code" => quote!(#private::Allowed::Code),
        "place" => {
            let component: Type = meta.value()?.parse()?;
            quote!(#private::place::<#component>())
        }
        "max" => {
            let most: syn::Lit = meta.value()?.parse()?;
            quote!(#private::Allowed::AtMost(::core::convert::Into::into(#most)))
        }
        _ => {
            let known = "`any`, `near`, `harmed`, `present`, `own`, `effect`, `anywhere`, `code`, `place` and `max`";
            return Err(meta.error(format!("`builders` takes {known}")));
        }
    })
}

fn name(member: &Member) -> String {
    match member {
        Member::Named(name) => syn::ext::IdentExt::unraw(name).to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}
