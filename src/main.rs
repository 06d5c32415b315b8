//! The program. All of it is in `lib.rs`.

/// For the static Linux binaries, as musl's own allocator is slow.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    session_insight::run()
}
