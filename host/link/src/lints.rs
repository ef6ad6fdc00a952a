//! What loads, but may not work as it is written. These are noted as data is read, and looked at
//! once its entities exist.

use mudhost_pack_api::abi::description::Expected;

use crate::LiveType;

/// Something to look at once all of a swap's entities exist.
#[derive(Clone)]
pub struct Lint {
    /// Its file and line, or its key in the config.
    pub place: String,
    pub claim: Claim,
}

#[derive(Clone)]
pub enum Claim {
    /// It is known to be wrong already.
    Wrong(String),
    /// What a field names must have a component.
    Has {
        field: String,
        key: String,
        component: String,
    },
    /// A tree runs only for a bearer that has a component.
    Bears {
        event: String,
        key: String,
        component: String,
    },
    Asset(String),
    /// The handlers of `DataChecked` must find nothing wrong with an entry's component.
    Checked {
        key: String,
        component: String,
    },
    /// What a field says must be the `item` field of something in a list on an entity.
    OneOf {
        field: String,
        name: String,
        key: String,
        component: String,
        list: String,
        item: String,
    },
}

fn full_key(name: &str, pack: &str) -> String {
    if name.contains(':') { name.into() } else { format!("{pack}:{name}") }
}

/// What a type's owner expects of a key, or of the path of an asset, that `pack` put in a field.
pub fn of_name(ty: &LiveType, field: &str, name: &str, pack: &str) -> Vec<Claim> {
    let key = full_key(name, pack);
    let claim = |expected: &Expected| match expected {
        Expected::Has(component) => {
            let field = format!("{}.{field}", ty.short_name());
            Some(Claim::Has { field, key: key.clone(), component: component.clone() })
        }
        Expected::Asset => Some(Claim::Asset(key.clone())),
        _ => None,
    };
    ty.expected(field).filter(|_| !name.is_empty()).filter_map(claim).collect()
}

/// What a node's owner expects of a field, given the others. `name_in` is what `pack` put in one.
pub fn of_choice<'n>(
    ty: &LiveType,
    field: &str,
    name_in: impl Fn(&str) -> Option<&'n String>,
    pack: &str,
) -> Option<Claim> {
    let (path, others) = ty.expected(field).find_map(|expected| match expected {
        Expected::OneOf { path, others } => Some((path, others)),
        _ => None,
    })?;
    let [holder, list, item] = path.split('.').collect::<Vec<_>>()[..] else { return None };
    let component = ty.expected(holder).find_map(|expected| match expected {
        Expected::Has(component) => Some(component.clone()),
        _ => None,
    })?;
    Some(Claim::OneOf {
        field: format!("{}.{field}", ty.snake_name),
        name: name_in(field).filter(|name| !others.contains(name))?.clone(),
        key: full_key(name_in(holder)?, pack),
        component,
        list: list.into(),
        item: item.into(),
    })
}
