// pipeline: spill_indexed_values
const PRIMES = array(2u, 3u, 5u);
fn f(i: u32) -> u32 { return PRIMES[i]; }

// ---- expected ----
const PRIMES = array<u32, 3>(2u, 3u, 5u);

var<private> table: array<u32, 3> = PRIMES;

fn f(i: u32) -> u32 {
    return table[i];
}
