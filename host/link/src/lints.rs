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
}

/// What a type's owner expects of a key, or of the path of an asset, that `pack` put in a field.
pub fn of_name(ty: &LiveType, field: &str, name: &str, pack: &str) -> Vec<Claim> {
    let key = if name.contains(':') { name.into() } else { format!("{pack}:{name}") };
    let claim = |expected: &Expected| match expected {
        Expected::Has(component) => {
            let field = format!("{}.{field}", ty.short_name());
            Claim::Has { field, key: key.clone(), component: component.clone() }
        }
        Expected::Asset => Claim::Asset(key.clone()),
    };
    ty.expected(field).filter(|_| !name.is_empty()).map(claim).collect()
}
