// Lists each shown body's spacing, and after all of those its age in Myr: zero for one that has no birth time, or
// is yet to be born.

@group(0) @binding(0) var<uniform> epoch: Epoch;
@group(0) @binding(1) var<storage, read> members: array<u32>;
@group(0) @binding(2) var<storage, read> spacings: array<f32>;
@group(0) @binding(3) var<storage, read> births: array<f32>;
@group(0) @binding(4) var<storage, read_write> listed: array<f32>;

// In Myr, for a flat universe of which 31% is matter, with a Hubble constant of 68.
fn age_of_universe(scale_factor: f32) -> f32 {
    return 11540.0 * asinh(1.492 * pow(max(scale_factor, 1e-6), 1.5));
}

@compute @workgroup_size(256)
fn ages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let member = group_index(group) * 256u + thread;
    if member >= epoch.shown {
        return;
    }
    var age = 0.0;
    if epoch.has_births != 0u {
        let birth = births[members[member]];
        age = (epoch.now - birth) * epoch.unit;
        if epoch.counts_scale_factors != 0u {
            age = age_of_universe(epoch.now * epoch.unit) - age_of_universe(birth * epoch.unit);
        }
        age = select(0.0, clamp(age, 1e-3, 1e5), birth != 0.0 && birth <= epoch.now);
    }
    listed[member] = spacings[member];
    listed[epoch.shown + member] = age;
}
