//! The views and actions that the running packs offer to clients.

use std::sync::Arc;

use heck::ToUpperCamelCase;
use mudhost_pack_api::{
    Fallback, Role,
    abi::description::{ActionDeclaration, ArgumentType, Claim, Kind, Purpose, Setting},
};
use mudhost_schema::{Record, Validator};
use mudhost_wire::{ActionEntry, ArgumentEntry, Catalogue, ViewEntry};

use super::{CallbackId, Origin, Problem, Registry, wording::Wording};

#[derive(Clone)]
pub struct View {
    pub entry: ViewEntry,
    pub callback: CallbackId,
    pub record: Record,
    pub validator: Validator,
    role: Role,
}

#[derive(Clone, Default)]
pub struct Offers {
    /// In order of first declaration. Of those with one name, the last that a role allows wins.
    pub views: Vec<View>,
    actions: Vec<ActionEntry>,
}

impl Registry {
    pub(crate) fn gather_offers(&mut self) -> Result<(), Problem> {
        for id in 0..self.callbacks.len() {
            let blame = |problem| {
                let message = format!("{}: {problem}", self.declaration(id).place);
                Problem::of(self.owner(id).name(), message)
            };
            let view = self.declared_view(id).map_err(blame)?;
            Arc::make_mut(&mut self.offers).views.extend(view);
        }
        for ty in &self.types {
            if let Kind::Signal { gmcp: Some(package) } = &ty.kind {
                check_package(package).map_err(|problem| Problem::of(ty.owner(), problem))?;
            }
        }
        for pack in &self.packs {
            let mut names = Vec::new();
            for claim in &pack.revision.description().claims {
                let Claim::Action(declared) = claim else { continue };
                let ActionDeclaration { name, place, .. } = declared;
                let blame = |problem| Problem::of(pack.name(), format!("{place}: {problem}"));
                if names.contains(&name) {
                    return Err(blame(format!("the action {name} is already registered")));
                }
                names.push(name);
                let mut action = declared_action(declared).map_err(blame)?;
                let wording = Wording::new(&self.catalogue, pack.name(), "action", name);
                action.title = wording.value().unwrap_or(action.title);
                // Fluent writes a variable that it is not given as `{$name}`.
                let typed = wording.get(".line", Fallback::IfMissing);
                action.typed = typed.map_or(action.typed, |it| it.replace("{$", "{"));
                if !self.may_use(&action, Role::Admin) {
                    self.warnings.push(format!(
                        "{}: {place}: the action {name} stands for `{}`, which starts with no command",
                        pack.name(),
                        action.command
                    ));
                }
                let actions = &mut Arc::make_mut(&mut self.offers).actions;
                actions.retain(|earlier| earlier.name != *name);
                actions.push(action);
            }
        }
        Ok(())
    }

    fn declared_view(&self, callback: CallbackId) -> Result<Option<View>, String> {
        let declaration = self.declaration(callback);
        let Purpose::View { record } = &declaration.purpose else { return Ok(None) };
        let name = &declaration.name;
        check_name(name)?;
        let replaced = self.offers.views.iter().rfind(|view| view.entry.name == *name);
        let (title, gmcp) = replaced.map_or_else(
            || (title_from(name), format!("Mudhost.View.{}", name.to_upper_camel_case())),
            |view| (view.entry.title.clone(), view.entry.gmcp.clone()),
        );
        let fields = record.fields.iter().map(|field| field.name.clone()).collect();
        let mut entry = ViewEntry { name: name.clone(), title, gmcp, fields };
        let mut role = Role::Player;
        for option in &declaration.options {
            match option {
                Setting::Title(title) => entry.title.clone_from(title),
                Setting::Gmcp(package) => entry.gmcp.clone_from(package),
                Setting::Role(least) => role = *least,
                _ => {}
            }
        }
        let wording = Wording::new(&self.catalogue, self.owner(callback).name(), "view", name);
        entry.title = wording.value().unwrap_or(entry.title);
        check_package(&entry.gmcp)?;
        let validator = Validator::new(record);
        Ok(Some(View { entry, callback, record: record.clone(), validator, role }))
    }

    /// The places among `offers.views` of those that a role has.
    pub fn views_for(&self, role: Role) -> Vec<usize> {
        let views = &self.offers.views;
        let mut chosen = Vec::<usize>::new();
        for (index, view) in views.iter().enumerate().filter(|(_, view)| view.role <= role) {
            match chosen.iter_mut().find(|other| views[**other].entry.name == view.entry.name) {
                Some(replaced) => *replaced = index,
                None => chosen.push(index),
            }
        }
        chosen
    }

    pub fn actions_for(&self, role: Role) -> impl Iterator<Item = &ActionEntry> {
        self.offers.actions.iter().filter(move |action| self.may_use(action, role))
    }

    fn may_use(&self, action: &ActionEntry, role: Role) -> bool {
        let (word, _) = self.commands.split(&action.command);
        self.commands.exactly(&word, &role.into(), Origin::Program).is_some()
    }

    pub fn catalogue(&self, role: Role) -> Catalogue {
        let views = self.views_for(role).into_iter().map(|it| self.offers.views[it].entry.clone());
        let mut commands: Vec<_> =
            self.commands.usable(&role.into()).map(|it| it.shown().to_string()).collect();
        commands.sort();
        let actions = self.actions_for(role).cloned().collect();
        let rank = role.into();
        let forms = self.commands.usable(&rank).flat_map(|it| it.forms.entries()).collect();
        Catalogue { views: views.collect(), actions, commands, forms }
    }
}

fn declared_action(declared: &ActionDeclaration) -> Result<ActionEntry, String> {
    let ActionDeclaration { name, line, title, types, optional, .. } = declared;
    check_name(name)?;
    if line.contains(char::is_control) || line.split(' ').next().is_some_and(|it| it.contains('{'))
    {
        return Err(format!("{line:?} must be one line that starts with a command"));
    }
    let mut args = Vec::<ArgumentEntry>::new();
    for rest in line.split('{').skip(1) {
        let (argument, _) = rest.split_once('}').ok_or(format!("`{line}` lacks a `}}`"))?;
        check_name(argument)?;
        let (kind, choices) = match types.iter().rfind(|(name, _)| name == argument) {
            None => ("string", vec![]),
            Some((_, ArgumentType::Choice(choices))) => ("string", choices.clone()),
            Some((_, ArgumentType::Integer)) => ("integer", vec![]),
            Some((_, ArgumentType::Number)) => ("number", vec![]),
            Some((_, ArgumentType::Boolean)) => ("boolean", vec![]),
        };
        if args.iter().all(|earlier| earlier.name != argument) {
            let required = !optional.iter().any(|name| name == argument);
            args.push(ArgumentEntry {
                name: argument.into(),
                kind: kind.into(),
                required,
                choices,
            });
        }
    }
    let mut described = types.iter().map(|(name, _)| name).chain(optional);
    if let Some(stray) = described.find(|name| args.iter().all(|it| it.name != **name)) {
        return Err(format!("`{line}` has no `{{{stray}}}`"));
    }
    let title = title.clone().unwrap_or_else(|| title_from(name));
    Ok(ActionEntry { name: name.clone(), title, command: line.clone(), args, typed: line.clone() })
}

fn check_name(name: &str) -> Result<(), String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if name.len() <= 64
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(is_plain)
    {
        Ok(())
    } else {
        Err(format!("{name:?} must be a letter and then at most 63 letters, digits, `_` and `-`"))
    }
}

fn check_package(package: &str) -> Result<(), String> {
    if package.contains('.') && package.split('.').all(|part| check_name(part).is_ok()) {
        Ok(())
    } else {
        Err(format!("{package:?} is not the name of a GMCP package, such as `Char.Vitals`"))
    }
}

/// `high_scores` gives `High scores`. Names are ASCII.
fn title_from(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..].replace(['_', '-'], " ")
}
