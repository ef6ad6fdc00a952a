//! Type definitions for luau-lsp: the API, with an overload for each of a game's types.
//!
//! In `api.d.luau`, `$each SORT` repeats the rest of its line for every type of that sort, and
//! `$own SORT` for those that scripts declare.

mod shapes;

use mudhost_link::{LiveType, Registry, Sort};
use mudhost_pack_api::abi::description::Kind;
use mudhost_schema::Schema;

use shapes::{Use, comment};

const API: &str = include_str!("api.d.luau");
const SORTS: [(&str, Sort); 9] = [
    ("Component", Sort::Component),
    ("Relation", Sort::Relation),
    ("Resource", Sort::Resource),
    ("Document", Sort::Document),
    ("Event", Sort::Event),
    ("Signal", Sort::Signal),
    ("Timer", Sort::Timer),
    ("Question", Sort::Question),
    ("Function", Sort::Function),
];

struct Listed<'r> {
    ty: &'r LiveType,
    sort: Sort,
    /// Its name as a type of Luau.
    alias: String,
    /// Whether another pack has a type of its sort and name. Which is meant then depends on who asks.
    is_ambiguous: bool,
    is_of_scripts: bool,
}

pub fn definitions(registry: &Registry) -> String {
    let types = registry.types.iter().filter(|ty| Sort::of(&ty.kind) != Sort::Other);
    let all: Vec<_> = types.map(|ty| Listed::new(ty, registry)).collect();
    let of = |sort: Sort| all.iter().filter(move |it| it.sort == sort);
    let mut out = String::new();
    for line in API.lines() {
        let repeated = SORTS.iter().find_map(|&(name, sort)| {
            let split = |mark| line.strip_suffix(',')?.split_once(&format!(" {mark} {name} "));
            let each = split("$each").map(|(member, it)| (member, overloads(of(sort), it)));
            each.or_else(|| split("$own").map(|(member, it)| (member, declarers(of(sort), it))))
        });
        out += &repeated.map_or(format!("{line}\n"), |(member, signatures)| {
            format!("{member} ({}),\n", signatures.join(")\n\t\t& ("))
        });
    }
    for (name, sort) in SORTS {
        let names = of(sort).flat_map(|it| [it.checked_names(), it.unchecked_names()].concat());
        out += &format!("\nexport type {name}Name = {}\n", or_unlisted(names));
    }
    out + &all.iter().map(Listed::aliases).collect::<String>()
}

fn or_unlisted(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.chain(["Unlisted".into()]).collect();
    names.sort();
    names.dedup();
    names.join(" | ")
}

fn overloads<'a>(
    types: impl Iterator<Item = &'a Listed<'a>> + Clone,
    signature: &str,
) -> Vec<String> {
    let fill = |[name, value, fields, returns]: [&str; 4]| {
        let signature = signature.replace("$value", value).replace("$fields", fields);
        signature.replace("$returns", returns).replace("$name", name)
    };
    let checked = |it: &Listed| {
        let Listed { alias, ty, sort, .. } = it;
        let returns = match &ty.kind {
            Kind::Function { returns, .. } if *returns != Schema::Tuple(vec![]) => {
                shapes::of(returns, Use::Read)
            }
            _ => "()".into(),
        };
        let may_lack = if shapes::may_be_left_out(&ty.record, written(*sort)) { "?" } else { "" };
        let fields = format!("({alias} | {alias}_Fields){may_lack}");
        fill([&it.checked_names().join(" | "), alias, &fields, &returns])
    };
    // With `any` for its fields, the analyser would take the others' choices for plain strings.
    let unchecked = or_unlisted(types.clone().flat_map(Listed::unchecked_names));
    let first = fill([&unchecked, "any", "Fields?", "any"]).replace("any?", "any");
    // The first is the one that is chosen for a name of type `any`.
    [first].into_iter().chain(types.map(checked)).collect()
}

fn declarers<'a>(types: impl Iterator<Item = &'a Listed<'a>>, signature: &str) -> Vec<String> {
    let fill =
        |name: &str, handle: &str| signature.replace("$handle", handle).replace("$name", name);
    let known = types.filter(|it| it.is_of_scripts && !it.is_ambiguous);
    let known = known.map(|it| fill(&it.spellings("").join(" | "), &it.handle()));
    known.chain([fill("string", "Unlisted")]).collect()
}

/// What is stored keeps the fields that a write leaves out.
fn written(sort: Sort) -> Use {
    match sort {
        Sort::Component | Sort::Relation | Sort::Resource | Sort::Document => Use::Change,
        _ => Use::Give,
    }
}

impl<'r> Listed<'r> {
    fn new(ty: &'r LiveType, registry: &Registry) -> Self {
        let (short, sort) = (ty.short_name(), Sort::of(&ty.kind));
        let mut namesakes =
            registry.types.iter().filter(|it| it.short_name() == short && it.name != ty.name);
        let is_taken = [" ", "<"].iter().any(|end| API.contains(&format!("type {short}{end}")))
            || SORTS.iter().any(|(name, _)| short.strip_suffix("Name") == Some(name))
            || namesakes.clone().next().is_some();
        let build = registry.pack(ty.owner()).and_then(|it| it.revision.library.as_ref());
        Self {
            ty,
            sort,
            alias: shapes::identifier(if is_taken { &ty.name } else { short }),
            is_ambiguous: namesakes.any(|it| Sort::of(&it.kind) == sort),
            is_of_scripts: build.is_some_and(|it| it.has_scripts),
        }
    }

    fn spellings(&self, prefix: &str) -> Vec<String> {
        let snake = (self.sort == Sort::Function).then_some(self.ty.snake_name.as_str());
        snake
            .into_iter()
            .chain([self.ty.short_name()])
            .map(|it| format!("\"{prefix}{it}\""))
            .collect()
    }

    fn handle(&self) -> String {
        format!("Name<\"{}\">", self.ty.name)
    }

    fn checked_names(&self) -> Vec<String> {
        let mut names = self.spellings(&format!("{}:", self.ty.owner()));
        if !self.is_ambiguous {
            names.extend(self.spellings(""));
            names.extend(self.is_of_scripts.then(|| self.handle()));
        }
        names
    }

    fn unchecked_names(&self) -> Vec<String> {
        if self.is_ambiguous { self.spellings("") } else { vec![] }
    }

    fn aliases(&self) -> String {
        let Self { ty, alias, sort, .. } = self;
        let shape = |used| shapes::of_record(&ty.record, used, Some(ty));
        format!(
            "\n{}export type {alias} = {}\nexport type {alias}_Fields = {}\n",
            comment("", format!("`{}`. {}", ty.name, ty.doc("")).trim_end()),
            shape(Use::Read),
            shape(written(*sort)),
        )
    }
}
