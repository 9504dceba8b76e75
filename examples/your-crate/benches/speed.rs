#[path = "../tests/engine/mod.rs"]
mod engine;

fn main() {
    twindeck::bench(engine::MyEngine);
}
