// The solver makes many small allocations. With the system's allocator, odds take about a fifth longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wargame_umpire::run()
}
