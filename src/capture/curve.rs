//! One value through a film.

use crate::settings::Easing;

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub second: f64,
    pub value: f64,
    /// How it is reached.
    pub easing: Easing,
}

/// Where it is smooth, it is a monotone cubic (Fritsch and Butland 1984) through its keys.
///
/// It never overshoots, so time turns round only at a key, and two equal values hold perfectly still.
#[derive(Debug)]
pub(super) struct Curve {
    /// Each with its slope.
    keys: Vec<(Key, f64)>,
}

impl Curve {
    /// Starts from `start` unless a key sets second 0. With `eases_ends`, it starts and ends at rest.
    pub fn new(start: f64, keys: impl Iterator<Item = Key>, eases_ends: bool) -> Self {
        let mut keys = keys.peekable();
        let first =
            keys.next_if(|key| key.second <= 0.0).unwrap_or(Key { second: 0.0, value: start, easing: Easing::Cut });
        let keys: Vec<Key> = [first].into_iter().chain(keys).collect();
        // The length and slope of the leg from a key. A cut is an end, and an eased leg is at rest where it meets another.
        let leg = |index: usize| {
            let (from, to) = (keys.get(index)?, keys.get(index + 1).filter(|to| to.easing != Easing::Cut)?);
            let length = to.second - from.second;
            Some((length, if to.easing == Easing::Ease { 0.0 } else { (to.value - from.value) / length }))
        };
        let slope = |index: usize| match (index.checked_sub(1).and_then(leg), leg(index)) {
            (Some((before, arriving)), Some((after, leaving))) if arriving * leaving > 0.0 => {
                3.0 * (before + after) / ((before + 2.0 * after) / arriving + (2.0 * before + after) / leaving)
            }
            (Some((_, slope)), None) | (None, Some((_, slope))) if !eases_ends => slope,
            _ => 0.0,
        };
        Self { keys: keys.iter().enumerate().map(|(index, &key)| (key, slope(index))).collect() }
    }

    pub fn at(&self, second: f64) -> f64 {
        let next = self.keys.partition_point(|(key, _)| key.second <= second);
        let (from, leaving) = self.keys[next.saturating_sub(1)];
        let Some(&(to, arriving)) = self.keys.get(next).filter(|_| next > 0) else {
            return from.value;
        };
        let (length, rise) = (to.second - from.second, to.value - from.value);
        let t = (second - from.second) / length;
        let bend = t * (1.0 - t) * ((1.0 - t) * (leaving * length - rise) - t * (arriving * length - rise));
        match to.easing {
            Easing::Smooth | Easing::Ease => from.value + t * rise + bend,
            Easing::Linear => from.value + t * rise,
            Easing::Cut => from.value,
        }
    }

    pub fn highest(&self) -> f64 {
        self.keys.iter().map(|(key, _)| key.value).fold(f64::MIN, f64::max)
    }

    /// The second after which it no longer changes.
    pub fn settles_at(&self) -> f64 {
        self.keys.windows(2).rfind(|pair| pair[0].0.value != pair[1].0.value).map_or(0.0, |pair| pair[1].0.second)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn curve(start: f64, keys: &[(f64, f64)], easing: Easing, eases_ends: bool) -> Curve {
        Curve::new(start, keys.iter().map(|&(second, value)| Key { second, value, easing }), eases_ends)
    }

    #[test]
    fn a_curve_starts_from_its_own_value_eases_and_holds() {
        let smooth = curve(10.0, &[(2.0, 20.0), (4.0, 20.0), (6.0, 0.0), (8.0, 0.0)], Easing::Smooth, true);
        assert_eq!([0.0, 1.0, 2.0, 3.3, 5.0, 9.0].map(|second| smooth.at(second)), [10.0, 15.0, 20.0, 20.0, 10.0, 0.0]);
        assert!(smooth.at(0.1) - 10.0 < 0.1, "it leaves at rest");
        assert_eq!((smooth.highest(), smooth.settles_at()), (20.0, 6.0));
        assert_eq!(curve(0.0, &[(4.0, 8.0)], Easing::Smooth, false).at(1.0), 2.0);
    }

    #[test]
    fn each_easing_has_its_own_way_between_two_keys() {
        let values = |easing| [1.0, 4.0, 5.0].map(|at| curve(0.0, &[(4.0, 32.0), (8.0, 64.0)], easing, true).at(at));
        assert_eq!(values(Easing::Linear), [8.0, 32.0, 40.0]);
        assert_eq!(values(Easing::Ease), [5.0, 32.0, 37.0]);
        assert_eq!(values(Easing::Cut), [0.0, 32.0, 32.0]);
        assert!(values(Easing::Smooth)[2] > 40.0, "it flows through the key between");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn a_curve_stays_between_the_keys_on_either_side(
            legs in prop::collection::vec((0.01..9.0, -99.0..99.0, prop::sample::select(Easing::ALL)), 1..6),
        ) {
            let mut keys = vec![Key { second: 0.0, value: 0.0, easing: Easing::Smooth }];
            for (length, root, easing) in legs {
                keys.push(Key { second: keys[keys.len() - 1].second + length, value: f64::powi(root, 3), easing });
            }
            let curve = Curve::new(0.0, keys.iter().copied(), false);
            for (pair, share) in keys.windows(2).flat_map(|pair| (0..20).map(move |step| (pair, f64::from(step) / 20.0))) {
                let value = curve.at(pair[0].second + share * (pair[1].second - pair[0].second));
                prop_assert!((value - pair[0].value) * (value - pair[1].value) <= 1e-3);
            }
        }
    }
}
