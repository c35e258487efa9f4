// What a body is to the `telescope` look. `spacings` is the list that `ages.wgsl` makes.

// A body's starlight.
struct Stars {
    // In Myr; zero if it is old and has no age of its own.
    age: f32,
    flux: vec3f,
}

fn stars_of(member: u32, body: Body) -> Stars {
    let age = spacings[epoch.shown + member];
    if age > 0.0 {
        let youth = mix(1.0, epoch.youth, grouped_share(0.1 * age));
        return Stars(age, light_of(body) * vivid(starlight_at(age)) * emergence(age) * youth);
    }
    switch body.paint.nature {
        case CLOUD: {
            return Stars();
        }
        case YOUNG_TRACER: {
            // Each power of ten in age gives about as much light as the next.
            let first = 4.0 * pow(200.0, 0.6 * random(body.row, 5u) + 0.4 * (1.0 - body.activity));
            // The outskirts' gas is too thin for the simulation to form the stars that would take their place.
            let now = first + epoch.ageing * mix(1.0, 0.12, smoothstep(0.55, 0.7, body.radius));
            return Stars(now, mix(1.0, 0.45, smoothstep(0.0, 60.0, epoch.ageing)) * light_of(body) * epoch.youth * vivid(starlight_at(now)) / starlight_at(first).g);
        }
        case BULGE: {
            // Softening blunts a bulge's cusp, so its inmost stars are given more of its light.
            return Stars(0.0, light_of(body) * color_of(body) * (0.55 + 0.011 / (body.radius * body.radius + 0.002)));
        }
        default: {
            return Stars(0.0, light_of(body) * color_of(body));
        }
    }
}

// A body's dust, which thins as its stars clear their cloud.
fn dust_in(member: u32, body: Body) -> f32 {
    return body.paint.dust * min(body.weight, BRIGHTEST) * (1.0 - smoothstep(0.0, 10.0, spacings[epoch.shown + member]));
}
