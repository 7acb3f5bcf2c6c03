enable subgroups, f16;
enable clip_distances;
fn f(x: f16) -> f16 { return subgroupAdd(x); }

// ---- expected ----
enable f16;
enable subgroups;

fn f(x: f16) -> f16 {
    return subgroupAdd(x);
}
