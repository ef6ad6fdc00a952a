//! The macros of `mudhost-pack-api`. Use them through that crate, which documents them.

mod argument;
mod data;
mod export;
mod field;
mod messages;
mod named;

use proc_macro::TokenStream;

use named::Kind;

fn derive(input: TokenStream, kind: Option<Kind>) -> TokenStream {
    syn::parse(input)
        .and_then(|input| {
            let options = named::Options::parse(&input, kind)?;
            let mut code = data::implement(&input, options.all_default)?;
            if let Some(kind) = kind {
                code.extend(named::implement(&input, kind, &options)?);
            } else {
                data::check_expects_nothing(&input)?;
            }
            Ok(code)
        })
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Derives `Data`, for a struct or enum that is used inside other types.
#[proc_macro_derive(Data, attributes(data))]
pub fn derive_data(input: TokenStream) -> TokenStream {
    derive(input, None)
}

/// Derives `Argument` for an enum whose variants have no fields. A player types a variant's name.
#[proc_macro_derive(Argument)]
pub fn derive_argument(input: TokenStream) -> TokenStream {
    let code = syn::parse(input).and_then(argument::implement);
    code.unwrap_or_else(syn::Error::into_compile_error).into()
}

macro_rules! named_derives {
    ($($function:ident $kind:ident,)*) => {$(
        #[doc = concat!("Derives `Data` and makes this a type of the kind `", stringify!($kind), "`.")]
        #[proc_macro_derive($kind, attributes(data))]
        pub fn $function(input: TokenStream) -> TokenStream {
            derive(input, Some(Kind::$kind))
        }
    )*};
}

named_derives! {
    derive_component Component,
    derive_relation Relation,
    derive_resource Resource,
    derive_document Document,
    derive_event Event,
    derive_timer Timer,
    derive_question Question,
    derive_function Function,
    derive_settings Settings,
    derive_job Job,
    derive_node Node,
    derive_message Message,
    derive_signal Signal,
    derive_view View,
}

/// Makes this crate a pack: `export_pack!(register);`, where `register` is a `fn(&mut Pack)`.
///
/// The pack's name is the package's. Its manifest, `manifests/NAME.toml`, is looked for in the
/// crate's folder and then in each folder above, and is embedded in the library. So are the
/// English messages in the crate's `locales/en/`.
#[proc_macro]
pub fn export_pack(input: TokenStream) -> TokenStream {
    syn::parse(input).and_then(export::expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// For `msg!`: checks a message's id and the names of its arguments, and gives `"PACK:ID"`.
#[doc(hidden)]
#[proc_macro]
pub fn message_id(input: TokenStream) -> TokenStream {
    let code = syn::parse(input).and_then(messages::checked_id);
    code.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The pack that the crate being compiled belongs to: `mudhost-stdlib-types` is part of `stdlib`.
fn pack_name() -> String {
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default().replace('_', "-");
    match package.strip_suffix("-types") {
        Some(owner) => owner.strip_prefix("mudhost-").unwrap_or(owner).into(),
        None => package,
    }
}
