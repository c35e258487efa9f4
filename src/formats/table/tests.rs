//! Tables as people save them.

use glam::DVec3;

use crate::formats::tests::{assert_refused, gzipped, has_notice, mixture, read_bytes, read_with, written};
use crate::formats::{ReadOptions, WriteOptions};
use crate::units::Units;

#[track_caller]
fn assert_the_pair(bytes: impl AsRef<[u8]>) {
    let bodies = read_bytes(&bytes).bodies;
    let text = String::from_utf8_lossy(bytes.as_ref());
    assert_eq!(bodies.masses, [2.5, 0.5], "{text}");
    assert_eq!(bodies.positions, [DVec3::new(-1.0, 2.0, 3.0), DVec3::new(1500.5, 0.0, -7.0)], "{text}");
    assert_eq!(bodies.velocities, [DVec3::new(4.0, 5.0, -6.0), DVec3::new(0.0, -1e-3, 1.0)], "{text}");
}

const PLAIN: &str = "mass,x,y,z,vx,vy,vz\n2.5,-1,2,3,4,5,-6\n0.5,1500.5,0,-7,0,-1e-3,1\n";

#[test]
fn any_delimiter_encoding_and_line_end_gives_the_same_bodies() {
    for delimiter in [",", ", ", ";", "\t", " ", " \t ", "|", "\t\t"] {
        for end in ["\n", "\r\n", "\r", "\n\n"] {
            let text = PLAIN.replace(',', delimiter).replace('\n', end);
            assert_the_pair(&text);
            assert_the_pair(text.trim_end());
            assert_the_pair(text.split_once(end).unwrap().1);
            assert_the_pair(format!("# {text}"));
        }
    }
    let marked = format!("\u{feff}{PLAIN}");
    assert_the_pair(&marked);
    assert_the_pair(gzipped(PLAIN.as_bytes()));
    for text in [&marked, PLAIN] {
        assert_the_pair(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_the_pair(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
}

#[test]
fn columns_are_matched_by_their_usual_names() {
    let rows = PLAIN.split_once('\n').unwrap().1;
    for header in [
        "M,X,Y,Z,VX,VY,VZ",
        "Mass,X Position,Y Position,Z Position,X Velocity,Y Velocity,Z Velocity",
        "\"mass\",\"pos_x\",\"pos_y\",\"pos_z\",\"vel_x\",\"vel_y\",\"vel_z\"",
        "m,rx,ry,rz,v_x,v_y,v_z",
        "m,x1,x2,x3,v1,v2,v3",
        "m,pos[0],pos[1],pos[2],vel[0],vel[1],vel[2]",
        "m,x0,y0,z0,vx0,vy0,vz0",
        "m,x,y,z,u,v,w",
        "m,px,py,pz,xdot,ydot,zdot",
        "1:m,2:x,3:y,4:z,5:dx/dt,6:dy/dt,7:dz/dt",
        "stellar_mass,x_gal,y_gal,z_gal,vx_gal,vy_gal,vz_gal",
    ] {
        assert_the_pair(format!("{header}\n{rows}"));
    }
    assert_the_pair(
        ",vz,radius,x,Name,y,z,vx,vy,MASS\n0,-6,9,-1,\"A, b\",2,3,4,5,2.5\n1,1,,1500.5,C,0,-7,0,-1e-3,0.5\n",
    );
}

#[test]
fn what_surrounds_the_rows_is_passed_over() {
    assert_the_pair(format!(
        "sep=,\nPositions x, y, z of run 3,,,\n,,,,,,\n# remark\n{PLAIN},,,,,,\nTotal,3,,,,,\nSaved today"
    ));
    assert_the_pair("2\n0.0\n2.5 -1 2 3 4 5 -6 # first\n5.0D-01 1.5005D+03 0 -7 0 -1.0-003 1\n");
    assert_the_pair("name mass x y z vx vy vz\n---- ----\nAlpha Cen 2.5 -1 2 3 4 5 -6\nB 0.5 1500.5 0 -7 0 -1e-3 1\n");
    assert_the_pair("  mass x y z vx vy vz\n0 2.5 -1 2 3 4 5 -6\n1 0.5 1500.5 0 -7 0 -1e-3 1\n");
}

#[test]
fn decimal_commas_are_read_and_mixed_marks_refused() {
    let european = PLAIN.replace(',', ";").replace('.', ",");
    assert_the_pair(&european);
    assert_the_pair(european.replace("1500", "1.500"));
    assert_the_pair(european.replace(';', "\t"));
    assert_the_pair(PLAIN.replace("1500.5", "\"1,500.5\""));
    assert_refused(european.replace("1500,5", "1.500"), &["line 3", "`1.500`", "two ways"]);
    assert_refused(PLAIN.replace('.', ","), &["line 2", "8 cells", "quotes"]);
}

#[test]
fn bare_columns_are_guessed_from_their_values() {
    assert_the_pair("-1 2.5 -1 2 3 4 5 -6\n-1 0.5 1500.5 0 -7 0 -1e-3 1\n");
    assert_the_pair("-1 2 3 4 5 -6 2.5\n1500.5 0 -7 0 -1e-3 1 0.5\n");
    assert_the_pair("2.5 -1 2 3 4 5 -6 1\n0.5 1500.5 0 -7 0 -1e-3 1 14\n");
    let file = read_bytes("7 2.5 -1 2 3 4 5 -6\n9 0.5 1500.5 0 -7 0 -1e-3 1\n");
    assert!(has_notice(&file, "id,mass,x,y,z,vx,vy,vz") && file.bodies.ids == Some(vec![7, 9]));
    assert_refused("1 2 3 4 5 6\n", &["--columns x,y,z,vx,vy,vz"]);
    let options = ReadOptions { columns: Some("skip,y,x,mass".into()), ..ReadOptions::default() };
    let file = read_with(b"1 2 3 4 5 6\n", &options).unwrap();
    assert!(has_notice(&file, "zero: z, vx, vy, vz"));
    assert_eq!((file.bodies.positions[0], file.bodies.masses[0]), (DVec3::new(3.0, 2.0, 0.0), 4.0));
}

#[test]
fn units_come_from_the_header() {
    for (header, units) in [
        ("mass (M_sun),x (AU),y (AU),vx (AU/yr),vy (AU/yr)", "Msun,au,au/yr"),
        ("Mass [10^10 Msun],X [kpc],Y [kpc],VX [km s^-1],VY [km s-1]", "gadget"),
        ("mass_kg,x_km,y_km,vx_km_s,vy_kms", "kg,km,km/s"),
        ("mass (x10^24 kg),x_m,y_m,vx_mps,vy_mps", "1e24 kg,m,m/s"),
        ("# m,x,y,vx,vy\n# Msun,pc,pc,km/s,km/s", "Msun,pc,km/s"),
        ("mass,x,y,vx,vy\nkg,m,m,m/s,m/s", "si"),
        ("# units: galactic\nmass,x,y,vx,vy", "galactic"),
    ] {
        assert_eq!(read_bytes(format!("{header}\n1,2,3,4,5\n")).bodies.units.to_string(), units);
    }
    assert_eq!(read_bytes("m (kg) x (km) y (m)\n1 2 3000\n").bodies.positions[0], DVec3::new(2.0, 3.0, 0.0));
    assert_refused("m (kg),x (furlong),y (furlong)\n1,2,3\n", &["furlong", "--units"]);
}

#[test]
fn unlabelled_units_are_guessed_only_where_the_orbits_show_them() {
    let system = |sun: f64, radius: f64, speed: f64| {
        format!("name,m,x,y,vx,vy\nSun,{sun},0,0,0,0\nEarth,{},{radius},0,0,{speed}\n", 3e-6 * sun)
    };
    assert_eq!(read_bytes(system(2e30, 1.5e11, 3e4)).bodies.units, Units::SI);
    assert_eq!(read_bytes(system(1.0, 1.0, 0.0172)).bodies.units, Units::SOLAR);
    assert_eq!(read_bytes(system(1.0, 1.0, 0.1)).bodies.units, Units::NBODY);
    assert_refused(system(2e30, 1.0, 0.0172), &["kilograms", "--units kg,au,au/day"]);
    assert_refused(system(2e30, 1.5e8, 30.0), &["--units kg,km,km/s"]);
    assert_refused(system(2e30, 1.0, 0.0172).replace(",m,", ",m (kg),"), &["length or speed", "--units kg,au,au/day"]);
}

#[test]
fn one_epoch_must_be_chosen_from_many() {
    let text = "name,t,m,x,y\nA,0,1,0,0\nA,1.5,1,5,0\nB,0,2,1,0\nB,1.5,2,6,0\n";
    assert_refused(text, &["many epochs", "line 3", "--epoch 0"]);
    for (epoch, time, xs) in [
        ("first", 0.0, &[0.0, 1.0][..]),
        ("1.50", 1.5, &[5.0, 6.0]),
        ("last", 1.5, &[5.0, 6.0]),
        ("all", 0.0, &[0.0, 5.0, 1.0, 6.0]),
    ] {
        let bodies = read_with(text.as_bytes(), &ReadOptions { epoch: Some(epoch.into()), ..ReadOptions::default() })
            .unwrap()
            .bodies;
        assert_eq!((bodies.time, &bodies.positions.iter().map(|x| x.x).collect::<Vec<_>>()[..]), (time, xs));
    }
}

#[test]
fn a_princeton_universe_stops_after_its_count() {
    let text = "2\n2.5e11\n1.5e11 0 0 3e4 6e24 earth.gif '\n0 0 0 0 2e30 sun.gif\n\nProse with \"numbers:\n1 2 3 4 5\n";
    let bodies = read_bytes(text).bodies;
    assert_eq!((bodies.masses, bodies.units.gravity(), bodies.names[&1].as_str()), (vec![6e24, 2e30], 6.67e-11, "sun"));
    assert_eq!(read_bytes("1\n1e6\n1 2 3 4 5e20 255 0 0\n").bodies.masses, [5e20]);
    assert_refused("900\n1e6\n1 2 3 4 5e20 sun.gif\n", &["line 3", "counts 900"]);
}

#[test]
fn faults_name_their_line() {
    assert_refused(PLAIN.replace("0.5,1500", "-0.5,1500"), &["line 3", "negative"]);
    assert_refused(PLAIN.replace("-6", "NaN"), &["line 2", "vz", "not a finite"]);
    assert_refused(PLAIN.replace("2.5", "#DIV/0!"), &["line 2", "not a number"]);
    assert_refused(PLAIN.replace("-7", ""), &["line 3", "z is empty"]);
    assert_refused(PLAIN.replace("-7", "seven"), &["line 3", "`seven`"]);
    assert_refused(&PLAIN[..PLAIN.len() - 8], &["line 3", "truncated"]);
    assert_refused(PLAIN.replace("-6\n", "-6\noops\n"), &["line 3", "rows follow"]);
    assert_refused("1 2 3 4 5\n1 2 3 4 5 6 7\n1 2 3 4 5 6 7\n", &["line 1", "5 cells"]);
    assert_refused("x,y,z\n1,2,3\n", &["no mass", "--columns x,y,z"]);
    assert_refused("mass,x,y,X\n1,2,3,4\n", &["`x` and `X`"]);
    assert_refused("mass,x,y\n1,2,3\na,b,c\n", &["line 3", "`a`"]);
    assert_refused("mass,x,y\n", &["line 1", "no rows"]);
}

#[test]
fn a_name_like_a_formula_stays_text() {
    let mut bodies = mixture(1);
    bodies.names.insert(0, "=HYPERLINK(\"x\")".into());
    let text = String::from_utf8(written(&bodies, "csv", &WriteOptions::default())).unwrap();
    assert_eq!(
        text,
        "mass,x,y,z,vx,vy,vz,population,id,name\n1.0,0.0,-0.0,0.5,-0.0,0.25,3.0,stars,100,\"'=HYPERLINK(\"\"x\"\")\"\n"
    );
}

#[test]
fn a_header_is_never_dropped_for_a_guess() {
    let rows = "4 5 -6 -1 2 3 2.5\n0 -1e-3 1 1500.5 0 -7 0.5\n";
    let keyed = format!("71 {}", rows.replacen('\n', "\n35 ", 1));
    let each = |form: fn(usize, &str) -> String| {
        "vx vy vz x y z m".split(' ').zip(1..).map(|(name, at)| form(at, name)).collect::<String>()
    };
    for text in [
        format!("#vx\t\tvy\t\tvz\tx\t\t\ty\tz\tm\n{}", rows.replace(' ', "\t")),
        format!("vx\t\tvy\t\tvz\tx\t\t\ty\tz\tm\n{}", rows.replace(' ', "\t")),
        format!("# X Velocity  Y Velocity  Z Velocity  X Position  Y Position  Z Position  Mass\n{rows}"),
        format!("# vx vy vz x y z m\n{keyed}"),
        format!("vx vy vz x y z m\n{keyed}"),
        each(|at, name| format!("#  {at} {name}   some words\n")) + rows,
        each(|at, name| format!("# Column {at}: {name}\n")) + rows,
    ] {
        assert_the_pair(text);
    }
    assert_refused(format!("# vx vy vz x y z\n0.{rows}"), &["line 1 names 6 columns", "have 7", "--columns"]);
    for header in ["alpha beta gamma delta zeta eta theta", "# ra dec parallax pmra pmdec rv g_mag"] {
        assert_refused(format!("{header}\n{rows}"), &["line 1", "names no x and y"]);
    }
    assert_the_pair("# A cluster made with my own script\n2.5 -1 2 3 4 5 -6\n0.5 1500.5 0 -7 0 -1e-3 1\n");
}

#[test]
fn a_comment_gives_units_in_any_order() {
    for (comment, units) in [
        ("AU, Msun, yr", "Msun,au,au/yr"),
        ("kpc km/s Msun", "Msun,kpc,km/s"),
        ("length=kpc; mass=1e10 Msun; velocity=km/s", "gadget"),
        ("('day', 'AU', 'Msun')", "solar"),
        ("G = M = 1", "nbody"),
    ] {
        assert_eq!(read_bytes(format!("# units: {comment}\n{PLAIN}")).bodies.units.to_string(), units);
    }
    assert_refused(format!("# units: galatic\n{PLAIN}"), &["`galatic`", "--units"]);
}

#[test]
fn numbers_above_the_rows_give_the_count_and_the_time() {
    let rows = "2.5 -1 2 3 4 5 -6\n0.5 1500.5 0 -7 0 -1e-3 1\n";
    for (above, time) in [("2\n3\n1.5", 1.5), ("000450\n2\n45.0", 45.0), ("2 0.02 1.0 10.0 0.0025", 0.0)] {
        assert_the_pair(format!("{above}\n{rows}"));
        assert_eq!(read_bytes(format!("{above}\n{rows}")).bodies.time, time);
    }
    assert_refused(format!("000450\n120\n45.0\n{rows}"), &["counts 120", "truncated"]);
}
