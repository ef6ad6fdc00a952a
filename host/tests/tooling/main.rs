//! The author's and owner's commands, run as a user runs them. What needs a release build is in
//! `walkthrough`, which `scripts/walkthrough` runs.

mod bare;
mod bundles;
mod import;
mod messages;
mod misnamed;
mod new;
mod scripts;
mod server;
mod shell;
mod stock;
mod walkthrough;

#[test]
fn completions_know_the_commands() {
    let (_dir, shell) = shell::Shell::in_empty_folder();
    let ask = "source <(mudhost completions bash); COMP_WORDS=(mudhost pack bu); COMP_CWORD=2; \
               _mudhost mudhost bu pack; echo ${COMPREPLY[@]}";
    assert_eq!(shell.ok(ask).trim(), "bundle");
    let ask = ask.replace("pack bu)", "deploy --un)").replace("bu pack", "--un deploy");
    assert_eq!(shell.ok(&ask).trim(), "--undo");
    assert!(shell.fails("mudhost completions sh").contains("zsh"));
}
