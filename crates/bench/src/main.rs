//! Prints each speed goal beside what was measured, as a Markdown table. Run it through `scripts/bench`.

#[cfg(target_os = "linux")]
mod linux;

fn main() {
    #[cfg(target_os = "linux")]
    linux::run();
    #[cfg(not(target_os = "linux"))]
    eprintln!("The benchmark runs on Linux alone.");
}
