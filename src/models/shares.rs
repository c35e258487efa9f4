//! Dividing a body count among models, and among one model's components.

/// One party's claim on the bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    /// The fraction that the scene asks for.
    pub given: Option<f64>,
    /// Its weight among those that ask for nothing, which divide what is left.
    pub weight: f64,
    /// The fewest bodies that it can do with.
    pub least: usize,
}

impl Share {
    /// A claim to exactly `count` bodies.
    pub fn fixed(count: usize) -> Self {
        Self { given: None, weight: 0.0, least: count }
    }

    /// Whether it grows with the body count.
    pub fn is_flexible(&self) -> bool {
        self.given.unwrap_or(self.weight) > 0.0
    }
}

/// Counts that sum to `total`, provided that covers every `least` and some share is flexible.
pub(crate) fn apportion(total: usize, shares: &[Share]) -> Vec<usize> {
    let left_over = (1.0 - shares.iter().filter_map(|share| share.given).sum::<f64>()).max(0.0);
    let weights: f64 = shares.iter().filter(|share| share.given.is_none()).map(|share| share.weight).sum();
    let fraction = |share: &Share| share.given.unwrap_or(left_over * share.weight / weights.max(f64::MIN_POSITIVE));
    let whole: f64 = shares.iter().map(fraction).sum();
    let fixed: usize = shares.iter().filter(|share| !share.is_flexible()).map(|share| share.least).sum();
    let free = total.saturating_sub(fixed) as f64;

    // Rounding the running sum loses no body.
    let (mut sum, mut taken) = (0.0, 0);
    let mut next = |share: &Share| {
        sum += fraction(share);
        let before = std::mem::replace(&mut taken, (free * (sum / whole)).round() as usize);
        (taken - before).max(share.least)
    };
    let mut counts: Vec<usize> = shares.iter().map(&mut next).collect();

    // Those raised to their least are paid for by whoever has most to spare.
    for _ in total..counts.iter().sum() {
        let spare = |index: &usize| counts[*index] - shares[*index].least;
        match (0..counts.len()).max_by_key(spare).filter(|index| spare(index) > 0) {
            Some(richest) => counts[richest] -= 1,
            None => break,
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_given_share_is_kept_and_the_rest_goes_by_weight() {
        let share = |given, weight| Share { given, weight, least: 1 };
        let shares = [share(Some(0.25), 9.0), Share::fixed(7), share(None, 1.0), share(None, 2.0)];
        assert_eq!(apportion(1007, &shares), [250, 7, 250, 500]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn every_body_is_given_out(
            claims in prop::collection::vec((prop::option::of(0.0..0.2), 0.0..5.0, 0..20usize), 0..5),
            extra in 0..3000usize,
        ) {
            let mut shares: Vec<Share> =
                claims.into_iter().map(|(given, weight, least)| Share { given, weight, least }).collect();
            shares.push(Share { given: None, weight: 1.0, least: 1 });
            let total = shares.iter().map(|share| share.least).sum::<usize>() + extra;
            let counts = apportion(total, &shares);
            prop_assert_eq!(counts.iter().sum::<usize>(), total);
            prop_assert!(counts.iter().zip(&shares).all(|(count, share)| *count >= share.least));
        }
    }
}
