use super::Picture;
use crate::support::Sandbox;

/// A flat sheet, 4 by 2 kpc and of 8e6 Msun, from (10, 20) up; it recedes at 0.1 kpc/Myr from above.
fn sheet() -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |index: u32| {
        format!(
            "1000,{},{},0,0,0,-0.1\n",
            10.016 + f64::from(index % 125) * 0.032,
            20.015_625 + f64::from(index / 125) / 32.0
        )
    };
    sandbox.write("sheet.csv", (0..8000).map(row).fold("mass,x,y,z,vx,vy,vz\n".to_owned(), |text, row| text + &row));
    sandbox
}

fn grid(sandbox: &Sandbox, flags: &str) -> Vec<f64> {
    sandbox.succeeds(&format!(
        "render sheet.csv --units galactic --center 10,20,0 --width 16 --size 64x48 --out grid.npy {flags}"
    ));
    let bytes = sandbox.read("grid.npy");
    assert!(bytes.starts_with(b"\x93NUMPY") && String::from_utf8_lossy(&bytes[..128]).contains("(48, 64)"));
    bytes[128..].as_chunks::<8>().0.iter().map(|value| f64::from_le_bytes(*value)).collect()
}

#[test]
fn a_grid_holds_the_mass_and_velocity_where_they_are() {
    let sandbox = sheet();
    // The middle of the sheet is 2 kpc right of the grid's centre, and 1 kpc above it.
    let (middle, mirrored) = ((24 + 4) * 64 + 32 + 8, (24 - 8) * 64 + 32 + 8);
    let density = grid(&sandbox, "");
    assert!((density.iter().sum::<f64>() * 0.25 * 0.25 / 8e6 - 1.0).abs() < 1e-3);
    assert!((density[middle] / 1e6 - 1.0).abs() < 0.02 && density[mirrored] < 1e3);
    let velocity = grid(&sandbox, "--map velocity");
    assert!((velocity[middle] - 0.1).abs() < 1e-4 && velocity[0].is_nan());
}

#[test]
fn a_figure_has_white_margins_and_follows_its_range() {
    let sandbox = sheet();
    let [fitted, dim] = ["", "--range 100Msun/pc^2,1e3Msun/pc^2"].map(|flags| {
        sandbox.succeeds(&format!("render sheet.csv --units galactic --look map --size 360x300 --out map.png {flags}"));
        Picture::read(&sandbox, "map.png")
    });
    let middle = 3 * (142 * 360 + 166);
    assert!(fitted.levels[..3] == [1.0; 3] && fitted.levels[middle] > 0.9 && dim.levels[middle] < 0.05);
    assert!(sandbox.fails(2, "render sheet.csv --units galactic --range 5,1 --out map.png").contains("look.map.range"));
}

/// The sheet, with every other body receding at 0.3 kpc/Myr.
fn two_streams() -> Sandbox {
    let sandbox = sheet();
    let text = String::from_utf8(sandbox.read("sheet.csv")).unwrap();
    let line = |(index, line): (usize, &str)| {
        format!("{}\n", if index % 2 == 0 { line.replace("-0.1", "-0.3") } else { line.into() })
    };
    sandbox.write("sheet.csv", String::from_iter(text.lines().enumerate().map(line)));
    sandbox
}

#[test]
fn two_streams_have_a_dispersion_and_stand_apart_in_a_cut() {
    let (sandbox, middle) = (two_streams(), (24 + 4) * 64 + 32 + 8);
    assert!(
        (grid(&sandbox, "--map dispersion")[middle] - 0.1).abs() < 1e-3
            && grid(&sheet(), "--map dispersion")[middle] < 2e-3
    );
    // The slit takes in the lower quarter of the sheet. A row is 0.02 kpc/Myr high, and a column 0.25 kpc wide.
    let cut = grid(&sandbox, "--map position-velocity --set look.map.slit=1 --set look.map.top_speed=0.48");
    let mass_in =
        |rows: std::ops::Range<usize>| cut[64 * rows.start..64 * rows.end].iter().sum::<f64>() * 0.25 * 0.02 / 1e6;
    let masses = [mass_in(0..24), mass_in(24..34), mass_in(34..48)];
    assert!(masses[0] < 1e-3 && (masses[1] - 1.0).abs() < 0.01 && (masses[2] - 1.0).abs() < 0.01, "{masses:?}");
}
