//! Reads what a `[tree.NAME]` says about itself, and loads every pack's trees.

use mudhost_link::{Bearers, Claim, Lint, Registry, RunningPack};
use mudhost_model::{
    Node, WrittenTree,
    data::{AUTHORITY, OWNER, script},
    grant_of, script_place, spelling,
};
use mudhost_pack_api::{
    Priority,
    abi::description::{CallbackDeclaration, Expected, Kind, Purpose, Setting},
};
use mudhost_schema::Schema;
use mudhost_script::Script;

use super::{Mention, Tree, Trees, Trigger, compile::Compiler, types};

pub const KEYS: [&str; 13] = [
    "on",
    "for",
    "for_component",
    "for_tag",
    "priority",
    "before",
    "after",
    "params",
    "do",
    "script",
    "doc",
    "zone",
    AUTHORITY,
];
const PRIORITIES: [&str; 5] = ["highest", "high", "normal", "low", "lowest"];

/// Compiles every pack's trees against the types that are linked. Mistakes are kept by pack, to be
/// reported together with those in its entities.
pub fn compile_all(registry: &Registry) -> Trees {
    let mistakes = vec![Vec::new(); registry.packs.len()];
    let (mut trees, mut sources) = (Trees { mistakes, ..Trees::default() }, Vec::new());
    for (pack, owner) in registry.packs.iter().enumerate() {
        for written in &owner.revision.declared.trees {
            match check_unique(&trees, owner, written).and_then(|()| read(registry, owner, written))
            {
                Ok(tree) => {
                    trees.by_key.insert(tree.key.clone(), trees.len());
                    trees.all.push(Tree { pack, ..tree });
                    sources.push(written);
                }
                Err((line, problem)) => {
                    trees.mistakes[pack].push(format!("{}:{line}: {problem}", written.path))
                }
            }
        }
    }
    // Only now, since trees call each other.
    for (index, written) in sources.into_iter().enumerate() {
        let tree = &trees[index];
        let mut compiler =
            Compiler::new(registry, &trees, &registry.packs[tree.pack], tree, &written.path);
        let body = written.node.get("do").map(|body| compiler.steps(body)).unwrap_or_default();
        let Compiler { variables, keys, lints, mistakes, alters, .. } = compiler;
        let tree = &mut trees.all[index];
        (tree.body, tree.variables) = (body, variables.len());
        crate::places::name_edited_nodes(tree);
        tree.keys.extend(keys);
        tree.lints.extend(lints);
        tree.declaration
            .options
            .extend((!alters && tree.script.is_none()).then_some(Setting::ReadsOnly));
        trees.mistakes[tree.pack].extend(mistakes);
    }
    trees
}

type Mistake = (usize, String);

fn word<'n>(node: &'n Node, key: &str) -> Result<&'n str, Mistake> {
    node.as_str().ok_or_else(|| (node.line, format!("`{key}` must be a name in quotes")))
}

fn check_unique(trees: &Trees, pack: &RunningPack, written: &WrittenTree) -> Result<(), Mistake> {
    let (name, key) = (&written.name, pack.full_key(&written.name));
    let Some((_, twin)) = trees.named(&key) else { return Ok(()) };
    let place = &twin.declaration.place;
    Err((written.node.line, format!("the tree `{name}` is already defined at {place}")))
}

pub(crate) fn read(
    registry: &Registry,
    pack: &RunningPack,
    written: &WrittenTree,
) -> Result<Tree, Mistake> {
    let WrittenTree { path, name, node } = written;
    let (key, place) = (format!("{}:{name}", pack.name()), format!("{path}:{}", node.line));
    if let Some((unknown, value)) =
        node.entries().iter().find(|(key, _)| !KEYS.contains(&key.as_str()))
    {
        return Err((
            value.line,
            format!("a tree has no `{unknown}`{}", spelling::hint(unknown, KEYS)),
        ));
    }
    let script = match (node.get("do"), node.get("script")) {
        (Some(_), None) => None,
        (None, Some(script)) => Some(compile_script(written, &key, script)?),
        (None, None) => return Err((node.line, "a tree needs `do = [...]`".into())),
        (Some(_), Some(script)) => {
            return Err((script.line, "a tree takes one of `do` and `script`".into()));
        }
    };
    // The registry makes a handler of one that has an event.
    let purpose = Purpose::Function { ty: u32::MAX };
    let mut tree = Tree {
        key,
        pack: 0,
        declaration: CallbackDeclaration { name: name.clone(), place, purpose, options: vec![] },
        trigger: None,
        authority: None,
        parameters: vec![],
        variables: 0,
        body: vec![],
        script,
        keys: vec![],
        lints: vec![],
    };
    let options = &mut tree.declaration.options;
    for (key, value) in node.entries() {
        match (key.as_str(), node.get("on")) {
            ("do" | "script" | "doc" | "on", _)
            | ("for" | "for_component" | "for_tag", Some(_)) => {}
            ("zone", _) => tree.keys.push(Mention {
                key: pack.full_key(word(value, key)?),
                place: format!("{path}:{}", value.line),
                is_template: false,
            }),
            (AUTHORITY, _) => {
                tree.authority = Some(word(value, key)?).filter(|&it| it != OWNER).map(grant_of)
            }
            ("params", None) => {
                for (name, ty) in value.entries() {
                    let schema = types::parse(word(ty, name)?);
                    tree.parameters.push((
                        name.clone(),
                        schema.ok_or((
                            ty.line,
                            format!("a parameter's type is {}", types::DECLARABLE),
                        ))?,
                    ));
                }
            }
            ("params", Some(_)) => {
                return Err((
                    value.line,
                    "a tree with `on` has the event's fields, and no `params`".into(),
                ));
            }
            (_, None) => return Err((value.line, format!("`{key}` needs an `on`"))),
            ("priority", _) => {
                let chosen = word(value, key)?;
                let position = PRIORITIES.iter().position(|it| it.eq_ignore_ascii_case(chosen));
                let position = position.ok_or((
                    value.line,
                    format!("`priority` must be one of {}", PRIORITIES.join(", ")),
                ))?;
                options.push(Setting::Priority(position as i32 - Priority::Normal as i32));
            }
            _ => {
                let setting = if key == "before" { Setting::Before } else { Setting::After };
                value.items().iter().try_for_each(|other| {
                    word(other, key).map(|other| options.push(setting(other.into())))
                })?;
            }
        }
    }
    if let Some(on) = node.get("on") {
        read_trigger(registry, pack, written, on, &mut tree)?;
    }
    Ok(tree)
}

fn compile_script(written: &WrittenTree, key: &str, node: &Node) -> Result<Script, Mistake> {
    let text = node.as_str().ok_or((node.line, "`script` must be text".into()))?;
    let (path, first) = match node.line {
        0 => (script_place(key), 1),
        line => (written.path.clone(), line),
    };
    script::check_text(text).map_err(|(line, problem)| (first + line - 1, problem))?;
    Script::compile(&path, first, text).map_err(|mistake| (mistake.line, mistake.message))
}

fn read_trigger(
    registry: &Registry,
    pack: &RunningPack,
    written: &WrittenTree,
    on: &Node,
    tree: &mut Tree,
) -> Result<(), Mistake> {
    let (event, field) = word(on, "on")
        .map(|on| on.split_once('.').map_or((on, None), |(event, field)| (event, Some(field))))?;
    let event = registry
        .find_type(pack, event, "an event", |ty| matches!(ty.kind, Kind::Event { .. }))
        .map_err(|it| (on.line, it))?;
    let ty = &registry.types[event];
    let mut chosen = Vec::new();
    for (key, value) in written.node.entries().iter().filter(|(key, _)| key.starts_with("for")) {
        let name = word(value, key)?;
        chosen.push(match key.as_str() {
            "for" => {
                let key = pack.full_key(name);
                let place = format!("{}:{}", written.path, value.line);
                tree.keys.push(Mention { key: key.clone(), place, is_template: false });
                Bearers::Key(key)
            }
            "for_tag" => Bearers::Tag(name.into()),
            _ => Bearers::Component(
                registry.types
                    [registry.find_component(pack, name).map_err(|it| (value.line, it))?]
                .store,
            ),
        });
    }
    let names: Vec<_> =
        ty.entity_fields().map(|field| ty.record.fields[field].name.as_str()).collect();
    let choices = || {
        names
            .iter()
            .map(|name| format!("\"{}.{name}\"", ty.short_name()))
            .collect::<Vec<_>>()
            .join(" or ")
    };
    let field = match (chosen.len(), field, &names[..]) {
        (2.., ..) => {
            return Err((
                on.line,
                "a tree takes one of `for`, `for_component` and `for_tag`".into(),
            ));
        }
        (0, Some(_), _) => {
            return Err((
                on.line,
                format!(
                    "say who has the tree with `for`, `for_component` or `for_tag`; or to run for every such event, write on = \"{}\"",
                    ty.short_name()
                ),
            ));
        }
        (0, ..) | (_, None, []) => None,
        (_, None, [only]) => Some(*only),
        (_, Some(field), _) if names.contains(&field) => Some(field),
        (_, _, []) => return Err((on.line, format!("`{}` names no entity", ty.short_name()))),
        _ => {
            return Err((
                on.line,
                format!("say which entity of the event has the tree: {}", choices()),
            ));
        }
    };
    if let (Some(field), Some(Bearers::Key(key))) = (field, chosen.first()) {
        let claims = ty.expected(field).filter_map(|expected| {
            let Expected::Has(component) = expected else { return None };
            let event = format!("{}.{field}", ty.short_name());
            Some(Claim::Bears { event, key: key.clone(), component: component.clone() })
        });
        tree.lints.extend(
            claims.map(|claim| Lint { place: format!("{}:{}", written.path, on.line), claim }),
        );
    }
    tree.parameters =
        ty.record.fields.iter().map(|field| (field.name.clone(), field.schema.clone())).collect();
    tree.parameters.extend(chosen.first().map(|_| ("self".into(), Schema::Entity)));
    tree.trigger = Some(Trigger {
        event,
        field: field.and_then(|field| ty.record.position(field)),
        bearers: chosen.pop(),
    });
    Ok(())
}
