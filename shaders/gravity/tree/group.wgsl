// A group is up to GROUP bodies that are neighbours in Hilbert order. `distant.wgsl` leaves it a series
// and a list of subtrees, which `walk.wgsl` takes up.

struct Group {
    // With ONLY_ACTIVE, its bodies' places in the sorted order. Otherwise the groups just cut that order up.
    count: u32,
    // The list starts with the subtrees to walk, and ends with those that every body can take whole.
    walked: u32,
    whole: u32,
    middle: vec3f,
    series: Series,
    subtrees: array<u32, MOST_SUBTREES>,
    places: array<u32, GROUP>,
}
