use super::check_bodies;
use crate::pack;

#[test]
fn a_script_reads_and_writes_a_librarys_types_through_their_schemas() {
    let types = "
        #[Data] enum Mood { Calm, VeryAngry { at: Option<Entity> } }
        #[Component] struct Gold(u32);
        #[Component] struct Thing {
            small: u8, big: u64, part: f32, time: std::time::Duration, name: String, mood: Mood,
            friend: Option<Entity>, holes: Vec<Option<i32>>, counts: BTreeMap<u64, u8>, pair: (bool, String),
        }
        #[Function] #[data(returns = u32)] struct AddUp { a: u32, b: u32 }
        fn thing(me: Entity) -> Thing {
            Thing {
                small: 1, big: u64::MAX, part: 0.1, time: std::time::Duration::new(1 << 31, 1), name: \"n\".into(),
                mood: Mood::VeryAngry { at: None }, friend: Some(me), holes: vec![None, Some(2)],
                counts: [(1, 2), (u64::MAX, 3)].into(), pair: (true, \"p\".into()),
            }
        }
        #[Function] struct Reset { who: Entity }
        #[Function] #[data(returns = bool)] struct IsReset { who: Entity }";
    let register = "
        pack.component::<Gold>(); pack.component::<Thing>();
        pack.function(|_, AddUp { a, b }| if a == 0 { refuse(\"Not zero.\") } else { Ok(a + b) });
        pack.function(|world, Reset { who }| world.insert(who, thing(who)));
        pack.function(|world, IsReset { who }| {
            Ok(format!(\"{:?}\", world.get::<Thing>(who)) == format!(\"{:?}\", Some(thing(who))))
        });";
    let set = |fields: &str| format!("world:set(me, 'Thing', {{ {fields} }})");
    check_bodies(
        &[&pack("q", types, register)],
        "",
        &[
            ("world:call('reset', { who = me })", "nil"),
            (
                "local t = world:get(me, 'q:Thing') \
                 return `{t.small} {t.part} {t.friend == me} {t.holes[1]} {t.holes[2]} {t.counts[1]} {t.pair[2]} {next(t.mood)}`",
                "1 0.1 true none 2 2 p very_angry",
            ),
            (
                "world:set(me, 'Thing', world:get(me, 'Thing')) return world:call('q:is_reset', { who = me })",
                "true",
            ),
            (
                "return world:get(me, 'Thing').big + 1",
                "!attempt to perform arithmetic (add) on table and number",
            ),
            (&set("small = 256"), "!`Thing.small` must be from 0 to 255, not 256"),
            (&set("small = 1.5"), "!`Thing.small` must be a whole number, not 1.5"),
            (
                &set("big = 2^53"),
                "!`Thing.big` is 9007199254740992, and a script's whole numbers are exact only below 2^53",
            ),
            (&set("part = 0/0"), "!`Thing.part` must be a finite number, not NaN"),
            (&set("time = -1"), "!`Thing.time` must be a number of seconds, from 0 up, not -1"),
            (&set("smal = 1"), "!`Thing` has no field `smal`; did you mean `small`?"),
            (&set("holes = { 1, 'x' }"), "!`Thing.holes.2` must be a whole number, not \"x\""),
            (&set("mood = 'sad'"), "!`Thing.mood` must be one of calm, very_angry, not \"sad\""),
            (&set("friend = 'nobody'"), "!`Thing.friend` is \"nobody\", and nothing has that key"),
            (
                &(set("mood = 'calm'")
                    + " local t = world:get(me, 'Thing') return `{t.mood} {t.friend == me}`"),
                "calm true",
            ),
            (
                "local t = world:get(me, 'Thing') t.friend = nil world:set(me, 'Thing', t) return world:get(me, 'Thing').friend",
                "nil",
            ),
            (
                &(set("friend = me")
                    + &set("friend = none")
                    + " return world:get(me, 'Thing').friend"),
                "nil",
            ),
            (
                "world:set(world:spawn(), 'Thing', {})",
                "!`Thing` needs `small`, which is a whole number",
            ),
            ("world:set(me, 'Gold', 5) return world:get(me, 'Gold')", "5"),
            (
                "return `{world:remove(me, 'Gold')} {world:remove(me, 'Gold')} {world:get(me, 'Gold')}`",
                "true false nil",
            ),
            ("return world:call('AddUp', { a = 2, b = 3 })", "5"),
            ("return world:call('add_up', { a = 0, b = 3 })", "Not zero."),
            (
                "return world:call('add_pu')",
                "!no running pack has a function `add_pu`; did you mean `add_up`?",
            ),
            ("return world:get(me, 'Account').name", "Ann"),
            ("world:set(me, 'Account', { role = 'admin' })", "!only the host writes host:Account"),
            ("world:remove(me, 'Account')", "!only the host writes host:Account"),
            (
                "world:emit('EntityCreated', { entity = me })",
                "!only the host writes host:EntityCreated",
            ),
        ],
    );
}

#[test]
fn a_script_keeps_links_resources_documents_tags_and_timers() {
    let top = "
        pack.component('Fish', { weight = { default = 1, min = 0 }, sort = { choices = { 'cod', 'sea_bass' }, default = 'cod' } })
        pack.relation('Likes', { much = 1 }) pack.resource('Pond', { stock = 10 })
        pack.document('Record', { best = 'whole number' }) pack.settings({ limit = 3 })
        pack.timer('Bite', { angler = 'entity' }, function() end)";
    check_bodies(
        &[],
        top,
        &[
            (
                "local it = world:spawn() world:set(it, 'Fish') return world:get(it, 'Fish').sort",
                "cod",
            ),
            (
                "world:set(me, 'Fish', { weight = -1 })",
                "!invalid p:Fish: field `weight` must be at least 0, not -1",
            ),
            (
                "world:link(me, 'Likes', world:query('Fish')[1], { much = 2 }) return #world:targets(me, 'Likes')",
                "1",
            ),
            (
                "local it = world:target(me, 'Likes') \
                 return `{world:get_link(me, 'Likes', it).much} {world:sources(it, 'Likes')[1] == me} {world:unlink(me, 'Likes', it)}`",
                "2 true true",
            ),
            (
                "local it = world:query('Fish')[1] world:destroy(it) return `{world:exists(it)} {#world:query('Fish')}`",
                "false 0",
            ),
            (
                "world:set_resource('Pond', { stock = world:resource('Pond').stock - 1 }) return world:resource('Pond').stock",
                "9",
            ),
            (
                "world:set_document('Record', 'cod', { best = 4 }) \
                 return `{world:document('Record', 'cod').best} {world:document_keys('Record')[1]} {world:remove_document('Record', 'cod')}`",
                "4 cod true",
            ),
            (
                "world:tag(me, 'wet') local had = world:has_tag(me, 'wet') world:untag(me, 'wet') return `{had} {world:has_tag(me, 'wet')}`",
                "true false",
            ),
            (
                "world:start_cooldown(me, 'cast', 5) return world:is_cooling_down(me, 'cast')",
                "true",
            ),
            (
                "local id = world:at(world:unix_time() + 5, 'Bite', { angler = me }) \
                 return `{world:cancel_timer('Bite', id)} {world:cancel_timer('Bite', id)}`",
                "true false",
            ),
            (
                "return `{world:settings().limit} {world:players()[1] == me} {world:has_pack('p')} {world:find('x')}`",
                "3 true true nil",
            ),
        ],
    );
}

#[test]
fn every_method_of_the_world_is_answered() {
    let body = "for name, method in world do \
                local _, why = pcall(method, world) \
                if tostring(why):find('the host has no') then return name end end return 'all'";
    check_bodies(&[], "", &[(body, "all")]);
}
