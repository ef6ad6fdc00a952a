//! Checks uses of messages against the English catalogue, while a crate is compiled.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Ident, LitStr, Token, ext::IdentExt, parse::ParseStream};

const ENGLISH: &str = "locales/en";
const HOSTS_ENGLISH: &str = "host/language/locales/en/host";

/// The variables of each message that can be used, and the first mistake in the files.
struct Catalogue {
    variables: BTreeMap<String, BTreeSet<String>>,
    mistake: Option<String>,
}

/// `[host] "id", name, name`
pub struct Use {
    is_hosts: bool,
    id: LitStr,
    names: Vec<Ident>,
}

impl syn::parse::Parse for Use {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let is_hosts = input.parse::<Option<Ident>>()?.is_some();
        let (id, mut names) = (input.parse()?, Vec::new());
        while input.parse::<Option<Token![,]>>()?.is_some() {
            names.push(input.call(Ident::parse_any)?);
        }
        Ok(Self { is_hosts, id, names })
    }
}

pub fn checked_id(Use { is_hosts, id, names }: Use) -> syn::Result<TokenStream> {
    let (pack, shown) =
        if is_hosts { ("host".into(), HOSTS_ENGLISH) } else { (crate::pack_name(), ENGLISH) };
    let home = crate_folder();
    let above = home.ancestors().map(|it| it.join(shown)).find(|it| is_hosts && it.is_dir());
    let (catalogue, key) = (read(&above.unwrap_or(home.join(shown))), id.value());
    let error = |span, text: String| Err(syn::Error::new(span, text));
    let Some(wanted) = catalogue.variables.get(&key) else {
        let cause = catalogue.mistake.as_ref().map_or(String::new(), |it| format!("; {it}"));
        return error(id.span(), format!("no file in {shown}/ has a message `{key}`{cause}"));
    };
    let given: BTreeSet<_> = names.iter().map(Ident::to_string).collect();
    if let Some(name) = wanted.difference(&given).next() {
        return error(id.span(), format!("`{key}` needs `${name}`; add `{name} = ...`"));
    } else if let Some(name) = names.iter().find(|it| !wanted.contains(&it.to_string())) {
        let hint =
            format!("if only translations need it, put `# ${name}` on the line above the message");
        return error(name.span(), format!("`{key}` has no `${name}`; {hint}"));
    }
    let full = format!("{pack}:{key}");
    Ok(quote!(#full))
}

/// Each English file's name and text. Including them has cargo check the uses again when one changes.
pub fn embedded() -> syn::Result<TokenStream> {
    let folder = crate_folder().join(ENGLISH);
    if let Some(mistake) = &read(&folder).mistake {
        return Err(syn::Error::new(Span::call_site(), mistake));
    }
    let files = files(&folder).into_iter().map(|(path, _)| {
        let (name, path) = (name_of(&path), path.to_string_lossy());
        quote!((#name, include_str!(#path)))
    });
    Ok(quote!(&[#(#files),*]))
}

fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

type Files = Vec<(PathBuf, Option<SystemTime>)>;

fn files(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_catalogue = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ftl"))
            && !name_of(path).starts_with(['.', '#', '~'])
    };
    let changed = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let mut files: Files =
        paths.filter(is_catalogue).map(|it| (it.clone(), changed(&it))).collect();
    files.sort();
    files
}

/// A crate has hundreds of uses, and an editor keeps this process running while the files change.
fn read(folder: &Path) -> Arc<Catalogue> {
    static KNOWN: Mutex<BTreeMap<PathBuf, (Files, Arc<Catalogue>)>> = Mutex::new(BTreeMap::new());
    let (mut known, files) = (KNOWN.lock().unwrap_or_else(PoisonError::into_inner), files(folder));
    if known.get(folder).is_none_or(|(seen, _)| *seen != files) {
        let catalogue = parse(&files).into();
        known.insert(folder.into(), (files, catalogue));
    }
    known[folder].1.clone()
}

fn parse(files: &Files) -> Catalogue {
    let (mut texts, mut mistakes, mut wordings) = (Vec::new(), Vec::new(), HashMap::new());
    for (path, _) in files {
        match fs::read_to_string(path) {
            Ok(text) => texts.push((path.display(), text)),
            Err(error) => mistakes.push(format!("{}: {error}", path.display())),
        }
    }
    for (path, text) in &texts {
        let (found, wrong) = mudhost_messages::parse(text.trim_start_matches('\u{feff}'));
        mistakes.extend(wrong.iter().map(|it| format!("{path}:{}: {}", it.line, it.text)));
        for wording in found {
            let place = format!("{path}:{}: `{}`", wording.line, wording.key);
            if mudhost_messages::is_mark(&wording.key) {
                mistakes.push(format!("{place} is the name of a mark; give the message another"));
            } else if let Some((place, _)) = wordings.insert(wording.key.clone(), (place, wording))
            {
                mistakes.push(format!("{place} is given again later; keep one"));
            }
        }
    }
    let mut variables = BTreeMap::new();
    for (key, (place, wording)) in BTreeMap::from_iter(&wordings) {
        match mudhost_messages::uses(&wording.pattern, &|key| Some(&wordings.get(key)?.1.pattern)) {
            Ok(uses) => {
                let inputs = uses.inputs.iter().chain(&wording.declared);
                let names = inputs.filter_map(|it| it.strip_prefix('$')).map(Into::into);
                variables.insert(key.clone(), names.collect());
            }
            Err(problem) => mistakes.push(format!("{place} {problem}")),
        }
    }
    Catalogue { variables, mistake: mistakes.into_iter().next() }
}
