//! All that the host offers to scripts, by name.

/// The methods of `world`. `run` answers each.
#[rustfmt::skip]
pub const WORLD: &[&str] = &[
    "exists", "find", "key", "spawn", "destroy", "players", "query",
    "get", "has", "set", "remove",
    "has_tag", "tag", "untag", "is_a", "made_of", "add_template", "remove_template",
    "link", "unlink", "get_link", "target", "targets", "sources",
    "resource", "set_resource", "settings",
    "document", "set_document", "remove_document", "document_keys",
    "tell", "message", "means", "signal", "ask", "perform",
    "call", "call_replaced", "emit", "queue", "attach", "detach", "has_pack",
    "now", "unix_time", "after", "at", "cancel_timer", "is_cooling_down", "start_cooldown",
];

/// The global functions that `run` answers, with the name of each request.
pub const GLOBALS: &[(&str, &str)] = &[
    ("wait", "wait"),
    ("ask", "wait for answer"),
    ("again", "again"),
    ("cancel", "cancel"),
    ("refuse", "refuse"),
];

/// The functions of `pack`. `describe` answers each.
#[rustfmt::skip]
pub const PACK: &[&str] = &[
    "component", "relation", "resource", "document", "settings", "event", "signal",
    "timer", "question", "func", "node", "replace", "view", "action",
    "command", "system", "on", "on_change", "on_link", "on_load", "on_unload",
    "migrate", "migrate_back", "retire",
];

/// What only a test can ask for. `machine/testing.luau` makes its globals and `game` of these.
#[rustfmt::skip]
pub const TEST_REQUESTS: &[&str] = &[
    "expect", "expect_in", "begin world", "end world",
    "game:join", "game:run", "game:read", "game:prompt", "game:view", "game:drop_link", "game:admin", "game:check",
    "game:pass", "game:restart", "game:configure",
];
