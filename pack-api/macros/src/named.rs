//! Makes a type known to the host by name, version and kind.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, LitInt, LitStr, Type};

use crate::field::Field;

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
    Node,
    Message,
    Signal,
    View,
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
    containment: bool,
    returns: Option<Type>,
    gmcp: Option<String>,
    /// Variants of `Mark`.
    marks: Vec<TokenStream>,
    target_has: Option<Type>,
}

impl Options {
    pub fn parse(input: &DeriveInput, kind: Option<Kind>) -> syn::Result<Self> {
        let mut allowed = vec!["default"];
        allowed.extend(match kind {
            None => &[][..],
            Some(Kind::View) => &["name"],
            Some(_) => &["name", "version", "pack", "incidental", "private", "yields"],
        });
        allowed.extend(match kind {
            Some(Kind::Event) => &["cancellable"][..],
            Some(Kind::Component) => &["checked", "safe", "reserved"],
            Some(Kind::Relation) => &[
                "exclusive",
                "acyclic",
                "containment",
                "destroy_with_target",
                "safe",
                "stock",
                "target_has",
            ],
            Some(Kind::Node) => &["returns", "safe", "reads_only"],
            Some(Kind::Function | Kind::Job) => &["returns"],
            Some(Kind::Signal) => &["gmcp"],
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
                    Some("gmcp") => options.gmcp = Some(text()?),
                    Some("version") => {
                        options.version = Some(meta.value()?.parse::<LitInt>()?.base10_parse()?);
                    }
                    Some("incidental") => options.marks.push(quote!(Incidental)),
                    Some("private") => options.marks.push(quote!(Private)),
                    Some("yields") => options.marks.push(quote!(Yields)),
                    Some("checked") => options.marks.push(quote!(Checked)),
                    Some("stock") => options.marks.push(quote!(Stock)),
                    Some("safe") => options.marks.push(quote!(Safe)),
                    Some("reads_only") => options.marks.push(quote!(ReadsOnly)),
                    Some("reserved") => options.marks.push(quote!(Reserved)),
                    Some("cancellable") => options.cancellable = true,
                    Some("exclusive") => options.exclusive = true,
                    Some("acyclic") => options.acyclic = true,
                    Some("destroy_with_target") => options.destroy_with_target = true,
                    Some("containment") => {
                        (options.containment, options.exclusive, options.acyclic) =
                            (true, true, true)
                    }
                    Some("target_has") => options.target_has = Some(meta.value()?.parse()?),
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
    let (fields, schema) = match &input.data {
        syn::Data::Enum(data) => (&syn::Fields::Unit, enum_schema(input, data, kind, options)?),
        syn::Data::Struct(data) => {
            (&data.fields, quote!(<#ident as ::mudhost_pack_api::Data>::schema))
        }
        syn::Data::Union(_) => unreachable!("`Data` has refused it"),
    };
    if matches!(kind, Kind::View | Kind::Signal) && matches!(fields, syn::Fields::Unnamed(_)) {
        return Err(syn::Error::new(
            ident.span(),
            "clients get this as an object; name its fields",
        ));
    }
    if kind == Kind::View {
        let name = options.name.clone().unwrap_or_else(|| view_name(&ident.to_string()));
        return Ok(
            quote!(impl ::mudhost_pack_api::View for #ident { const NAME: &'static str = #name; }),
        );
    }
    let field_docs = fields
        .iter()
        .filter_map(|field| Some((field.ident.as_ref()?.to_string(), doc(&field.attrs))));
    let docs = field_docs
        .chain([(String::new(), doc(&input.attrs))])
        .map(|(field, doc)| quote!((#field, #doc)));
    if kind == Kind::Job && options.returns.is_none() {
        let message = "name the event that carries the job's result: #[data(returns = Finished)]";
        return Err(syn::Error::new(ident.span(), message));
    }
    let api = quote!(::mudhost_pack_api);
    let private = quote!(#api::__private);
    let Options { cancellable, exclusive, acyclic, destroy_with_target, containment, .. } = options;
    let returns = options.returns.as_ref().map_or(quote!(()), ToTokens::to_token_stream);
    let variant = format_ident!("{}", format!("{kind:?}").replace("Node", "Function"));
    let (details, traits) = match kind {
        Kind::Event => {
            let marker = cancellable.then(|| quote!(impl #api::Cancellable for #ident {}));
            (
                quote!({ cancellable: #cancellable }),
                quote!(impl #api::EventType for #ident {} #marker),
            )
        }
        Kind::Relation => (
            quote!({ exclusive: #exclusive, acyclic: #acyclic, destroy_with_target: #destroy_with_target, containment: #containment }),
            quote!(impl #api::Relation for #ident {}),
        ),
        Kind::Function | Kind::Node => {
            let node = kind == Kind::Node;
            let marker = node.then(|| quote!(impl #api::Node for #ident {}));
            (
                quote!({ returns: <#returns as #api::Data>::schema(), node: #node }),
                quote!(impl #api::Function for #ident { type Returns = #returns; } #marker),
            )
        }
        Kind::Signal => {
            let gmcp = options.gmcp.as_ref().map_or(quote!(None), |it| quote!(Some(#it.into())));
            (quote!({ gmcp: #gmcp }), quote!(impl #api::Signal for #ident {}))
        }
        Kind::Job => (quote!(), quote!(impl #api::Job for #ident { type Returns = #returns; })),
        _ => (quote!(), quote!(impl #api::#variant for #ident {})),
    };
    let of_fields = Field::parse_all(fields)?.into_iter().flat_map(|it| it.expectations);
    let of_target = options.target_has.iter().map(|it| quote!(("target", #private::has::<#it>())));
    let expectations = of_fields.chain(of_target);
    let pack = options.pack.clone().unwrap_or_else(crate::pack_name);
    let name = options.name.clone().unwrap_or_else(|| ident.to_string());
    let (version, marks) = (options.version.unwrap_or(1), &options.marks);
    Ok(quote! {
        const _: () = {
            static INFO: #private::TypeInfo = #private::TypeInfo::new(
                #pack,
                #name,
                #version,
                || #private::Kind::#variant #details,
                #schema,
                &[#(#docs),*],
                (&[#(#private::Mark::#marks),*], || ::std::vec![#(#expectations),*]),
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

/// A function that describes an enum as a struct with one field.
fn enum_schema(
    input: &DeriveInput,
    data: &syn::DataEnum,
    kind: Kind,
    options: &Options,
) -> syn::Result<TokenStream> {
    let ident = &input.ident;
    if matches!(kind, Kind::Relation | Kind::Settings | Kind::Node | Kind::Signal | Kind::View) {
        let message = "this kind of type needs named fields; derive `Data` for the enum, and make it a field of a struct";
        return Err(syn::Error::new(ident.span(), message));
    } else if data.variants.is_empty() {
        return Err(syn::Error::new(
            ident.span(),
            "the host cannot store an enum with no variants",
        ));
    }
    crate::data::check_expects_nothing(input)?;
    let mut attributes = data.variants.iter().flat_map(|variant| &variant.attrs);
    let has_default = options.all_default
        || kind == Kind::Resource
        || attributes.any(|attribute| attribute.path().is_ident("default"));
    let default = match has_default {
        true => quote!(::core::option::Option::Some(::core::default::Default::default())),
        false => quote!(::core::option::Option::None),
    };
    Ok(quote!(|| ::mudhost_pack_api::__private::whole_enum::<#ident>(#default)))
}

fn view_name(ident: &str) -> String {
    ident.strip_suffix("View").filter(|rest| !rest.is_empty()).unwrap_or(ident).to_snake_case()
}

/// The first paragraph of a doc comment, on one line.
fn doc(attributes: &[syn::Attribute]) -> String {
    let lines = attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => {
                Some(line.value().trim().to_string())
            }
            _ => None,
        }
    });
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
