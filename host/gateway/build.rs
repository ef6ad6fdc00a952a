//! `rust-embed` has cargo watch the files that it embeds, but not for new ones.

fn main() {
    println!("cargo::rerun-if-changed=client");
}
