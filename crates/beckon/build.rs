//! Links the binary at a fixed address on Linux.
//!
//! The hook runs on every step of every agent. Relocating the tables of the whole program at each start would be a
//! third of its time, and a megabyte of the idle hub's memory. Libraries, the heap and the stack are still randomised.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
