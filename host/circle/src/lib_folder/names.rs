//! tbaMUD's names for the numbers in players' files.

/// From 1.
const SPELLS: &str = "armor,teleport,bless,blindness,burning hands,call lightning,charm person,\
    chill touch,clone,color spray,control weather,create food,create water,cure blind,cure critic,\
    cure light,curse,detect alignment,detect invisibility,detect magic,detect poison,dispel evil,\
    earthquake,enchant weapon,energy drain,fireball,harm,heal,invisibility,lightning bolt,\
    locate object,magic missile,poison,protection from evil,remove curse,sanctuary,shocking grasp,\
    sleep,strength,summon,ventriloquate,word of recall,remove poison,sense life,animate dead,\
    dispel good,group armor,group heal,group recall,infravision,waterwalk,identify,fly,darkness";
/// From 131.
const SKILLS: &str = "backstab,bash,hide,kick,pick lock,whirlwind,rescue,sneak,steal,track,bandage";
const CLASSES: &str = "magic user,cleric,thief,warrior";
const OBJECT_FLAGS: &str = "GLOW,HUM,NO_RENT,NO_DONATE,NO_INVIS,INVISIBLE,MAGIC,NO_DROP,BLESS,\
    ANTI_GOOD,ANTI_EVIL,ANTI_NEUTRAL,ANTI_MAGE,ANTI_CLERIC,ANTI_THIEF,ANTI_WARRIOR,NO_SELL,QUEST_ITEM";
/// From 1.
const AFFECTS: &str = "BLIND,INVIS,DET-ALIGN,DET-INVIS,DET-MAGIC,SENSE-LIFE,WATWALK,SANCT,GROUP,\
    CURSE,INFRA,POISON,PROT-EVIL,PROT-GOOD,SLEEP,NO_TRACK,FLY,SCUBA,SNEAK,HIDE";
/// From 1.
const APPLIES: &str = "STR,DEX,INT,WIS,CON,CHA,CLASS,LEVEL,AGE,CHAR_WEIGHT,CHAR_HEIGHT,MAXMANA,\
    MAXHIT,MAXMOVE,GOLD,EXP,ARMOR,HITROLL,DAMROLL,SAVING_PARA,SAVING_ROD,SAVING_PETRI,\
    SAVING_BREATH,SAVING_SPELL";

fn nth(names: &'static str, first: i64, number: i64) -> Option<&'static str> {
    names.split(',').nth(number.checked_sub(first)?.try_into().ok()?)
}

pub fn skill(number: i64) -> Option<&'static str> {
    nth(SPELLS, 1, number).or(nth(SKILLS, 131, number))
}

pub fn class(number: i64) -> Option<&'static str> {
    nth(CLASSES, 0, number)
}

pub fn object_flag(bit: i64) -> Option<&'static str> {
    nth(OBJECT_FLAGS, 0, bit)
}

pub fn affect(bit: i64) -> Option<&'static str> {
    nth(AFFECTS, 1, bit)
}

pub fn apply(number: i64) -> Option<&'static str> {
    nth(APPLIES, 1, number)
}
