//! The `diku` pack's names for spells, affects and applies.

/// By their numbers, from 1. tbaMUD has a number for `ventriloquate`, and no spell.
const SPELLS: &str = "armor teleport bless blindness burning-hands call-lightning charm-person \
    chill-touch clone color-spray control-weather create-food create-water cure-blind cure-critic \
    cure-light curse detect-alignment detect-invisibility detect-magic detect-poison dispel-evil \
    earthquake enchant-weapon energy-drain fireball harm heal invisibility lightning-bolt \
    locate-object magic-missile poison protection-from-evil remove-curse sanctuary shocking-grasp \
    sleep strength summon - word-of-recall remove-poison sense-life animate-dead dispel-good \
    group-armor group-heal group-recall infravision waterwalk identify fly darkness";
/// By their bits, from 1. Being in a group is no affect here.
const AFFECTS: &str = "blind invisible detect-alignment detect-invisible detect-magic sense-life \
    waterwalk sanctuary - cursed night-vision poisoned protection-from-evil protection-from-good \
    asleep no-track flying water-breathing sneaking hidden - charmed";
/// By their numbers, from 1.
const APPLIES: &str = "str dex int wis con cha class level age char_weight char_height maxmana \
    maxhit maxmove gold exp armor hitroll damroll saving_para saving_rod saving_petri \
    saving_breath saving_spell";

fn numbered(names: &'static str, number: i32) -> Option<&'static str> {
    names.split(' ').nth(usize::try_from(number).ok()?.checked_sub(1)?).filter(|&it| it != "-")
}

/// Its key.
pub fn spell(number: i32) -> Option<String> {
    numbered(SPELLS, number).map(|it| format!("diku:spell-{it}"))
}

pub fn apply(number: i32) -> Option<&'static str> {
    numbered(APPLIES, number)
}

/// The templates for a creature's or an object's affect flags.
pub fn affects(bits: u64) -> Vec<String> {
    let set = (1..64).filter(|at| bits >> at & 1 == 1);
    set.filter_map(|at| numbered(AFFECTS, at)).map(|it| format!("diku:affect-{it}")).collect()
}
