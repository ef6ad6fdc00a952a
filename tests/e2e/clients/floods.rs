//! A player pays for the text that their line sends later, as for what it sends at once.

use crate::rig::Server;

#[test]
fn text_that_a_line_puts_off_is_charged_to_its_sender() {
    let server = Server::new().with_stock("stdlib").set("limits.commands_per_second", "20");
    server.write(
        "manifests/echo.toml",
        "name = 'echo'\nversion = '1.0.0'\ndependencies.stdlib = '1'",
    );
    let with = "{ speaker = '$speaker', words = '$words' }";
    let params = "{ speaker = 'entity', words = 'text' }";
    let tell = "{ tell_room = { at = '$speaker', text = '$words' } }, ".repeat(40);
    server.write(
        "packs/echo/data/a.toml",
        format!(
            "[tree.heard]\non = 'Speaking'
            do = {{ after = {{ seconds = 0.1, tree = 'relay', with = {with} }} }}
            [tree.relay]\nparams = {params}
            do = {{ after = {{ seconds = 0.1, tree = 'echo', with = {with} }} }}
            [tree.echo]\nparams = {params}
            do = [{tell}]"
        ),
    );
    let server = server.started();
    let (mut ann, _bob) = (server.create("Ann"), server.create("Bob"));
    ann.send(&format!("say {}", "noise ".repeat(500)));
    ann.until("That sent others a lot of text");
}
