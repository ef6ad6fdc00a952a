//! The keys of kits. A player may hold a bag that was made from one, so a key never changes hands.

use std::collections::{BTreeMap, BTreeSet};

use super::{Section, Writer, entry::comment};
use crate::{
    KitPart,
    resets::{Attached, Model},
    world::Vnum,
};

type Contents = (String, Vec<(KitPart, i32)>, Attached);

pub struct Kits {
    keys: BTreeMap<Contents, String>,
    /// The numbers that the replaced pack used and this one has not, by base and contents.
    former: BTreeMap<(String, Vec<KitPart>), BTreeSet<u32>>,
    /// Each base's highest number.
    last: BTreeMap<String, u64>,
}

pub fn place_of(model: Model) -> (Section, Vnum, String) {
    match model {
        Model::Mob(number) => (Section::Creatures, number, format!("mob-{number}")),
        Model::Object(number) => (Section::Objects, number, format!("obj-{number}")),
    }
}

impl Kits {
    pub fn new(former: &BTreeMap<String, Vec<KitPart>>) -> Self {
        let mut kits =
            Self { keys: BTreeMap::new(), former: BTreeMap::new(), last: BTreeMap::new() };
        for (key, parts) in former {
            let Some((base, Ok(number))) = key.split_once("-kit-").map(|it| (it.0, it.1.parse()))
            else {
                continue;
            };
            kits.former.entry((base.into(), sorted(parts.clone()))).or_default().insert(number);
            let last = kits.last.entry(base.into()).or_default();
            *last = u64::from(number).max(*last);
        }
        kits
    }

    /// And whether it has yet to be written.
    pub fn key(
        &mut self,
        base: &str,
        parts: &[(KitPart, i32)],
        attached: &Attached,
    ) -> (String, bool) {
        let contents = (base.to_string(), parts.to_vec(), attached.clone());
        if let Some(key) = self.keys.get(&contents) {
            return (key.clone(), false);
        }
        let same = (base.into(), sorted(parts.iter().map(|it| it.0.clone()).collect()));
        let former = self.former.get_mut(&same).and_then(BTreeSet::pop_first);
        let number = former.map(u64::from).unwrap_or_else(|| {
            let last = self.last.entry(base.into()).or_default();
            *last += 1;
            *last
        });
        let key = format!("{base}-kit-{number}");
        self.keys.insert(contents, key.clone());
        (key, true)
    }
}

fn sorted(mut parts: Vec<KitPart>) -> Vec<KitPart> {
    parts.sort();
    parts
}

impl Writer<'_> {
    /// What was made from a kit that nothing stocks any more is still that creature or object.
    pub fn former_kits(&mut self) {
        for ((base, _), numbers) in std::mem::take(&mut self.kits.former) {
            let model = match base.split_once('-').map(|it| (it.0, it.1.parse())) {
                Some(("mob", Ok(it))) if self.world.mobs.contains_key(&it) => Model::Mob(it),
                Some(("obj", Ok(it))) if self.world.objects.contains_key(&it) => Model::Object(it),
                _ => continue,
            };
            let (section, number, base) = place_of(model);
            for kit in numbers {
                let mut entry = self.entry("template", &format!("{base}-kit-{kit}"), number);
                entry.words("templates", &[&base]);
                self.add(section, number, comment("Kept from an earlier import.") + &entry.0);
            }
        }
    }
}
