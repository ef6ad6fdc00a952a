use mudhost_testkit::Game;

#[test]
fn hello_answers() {
    let mut game = Game::new(&["hello"]);
    let ann = game.join("Ann");
    assert_eq!(game.run(ann, "hello"), "Hello from the hello pack.");
}
