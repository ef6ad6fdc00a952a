//! The derive and the schema must agree on every byte.

use std::collections::BTreeMap;

use mudhost_pack_api::{__private::*, Named, prelude::*};
use mudhost_schema::{Difference, Projection, Validator};
use proptest::{prelude::*, test_runner::RngSeed};

fn record<T: Named>() -> Record {
    T::info().declaration().record
}

fn bytes<T: Data>(value: &T) -> Vec<u8> {
    let mut out = Vec::new();
    encode(value, &mut out);
    out
}

fn project<A: Named, B: Named>(value: &A, existing: Option<&B>) -> B {
    let mut out = Vec::new();
    let projection = Projection::new(&record::<A>(), &record::<B>()).unwrap();
    projection.apply(&bytes(value), existing.map(bytes).as_deref(), &mut out).unwrap();
    decode(&out)
}

fn complaint<T: Named>(value: T) -> Option<String> {
    Validator::new(&record::<T>()).check(&bytes(&value)).err().map(|invalid| invalid.to_string())
}

#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Numbers {
    small: i8,
    wide: u64,
    signed: i32,
    flag: bool,
    who: Entity,
    inner: Pair,
}

#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Pair(u16, f32);

#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Choice {
    Nothing,
    One(i64),
    Named { text: String },
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct Mixed {
    numbers: Numbers,
    choices: Vec<Choice>,
    map: BTreeMap<String, Option<(u8, Duration)>>,
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_host_reads_and_writes_what_the_pack_does(
        (small, wide, signed, flag, one) in any::<(i8, u64, i32, bool, i64)>(),
        float in -1e9f32..1e9,
        text: String,
        map: BTreeMap<String, Option<(u8, Duration)>>,
    ) {
        let (who, inner) = (Entity::from_bits(wide), Pair(wide as u16, float));
        let numbers = Numbers { small, wide, signed, flag, who, inner };
        let choices = vec![Choice::One(one), Choice::Nothing, Choice::Named { text }];
        let mixed = Mixed { numbers: numbers.clone(), choices, map };
        prop_assert_eq!(Numbers::FIXED_SIZE, record::<Numbers>().fixed_size());
        prop_assert_eq!(&decode::<Numbers>(&bytes(&numbers)), &numbers);

        let values = record::<Numbers>().decode(&bytes(&numbers)).unwrap();
        prop_assert_eq!(record::<Numbers>().encode(&values).unwrap(), bytes(&numbers));
        let all = record::<Mixed>().decode(&bytes(&mixed)).unwrap();
        prop_assert_eq!(&all[0], &mudhost_schema::Value::List(values));
        prop_assert_eq!(record::<Mixed>().encode(&all).unwrap(), bytes(&mixed));
    }

    #[test]
    fn decoding_any_bytes_ends_without_a_panic(junk: Vec<u8>) {
        if let Ok(values) = record::<Mixed>().decode(&junk) {
            prop_assert!(record::<Mixed>().encode(&values).is_ok());
        }
    }
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct Old {
    count: i32,
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
struct New {
    #[data(default = "nobody")]
    owner: String,
    count: i32,
    notes: Vec<String>,
}

#[test]
fn a_new_field_takes_its_default_and_survives_an_older_writer() {
    let fresh: New = project(&Old { count: -300 }, None);
    assert_eq!(fresh, New { owner: "nobody".into(), count: -300, notes: vec![] });

    let stored = New { owner: "Ann".into(), count: 1, notes: vec!["x".into()] };
    assert_eq!(project::<New, Old>(&stored, None), Old { count: 1 });
    assert_eq!(project(&Old { count: 2 }, Some(&stored)), New { count: 2, ..stored });
}

#[test]
fn a_length_alone_cannot_fill_the_memory() {
    #[derive(Component, Serialize, Deserialize)]
    struct Units {
        lists: Vec<Vec<((), ())>>,
    }
    let reads = |lists, length| {
        let units = Units { lists: vec![vec![((), ()); length]; lists] };
        record::<Units>().decode(&bytes(&units)).is_ok()
    };
    assert!(reads(2, 10_000));
    assert!(!reads(1, 1 << 20));
    assert!(!reads(100, 10_000));
}

#[test]
fn a_row_a_batch_and_a_pack_agree_about_flags() {
    #[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
    struct Switch {
        #[data(secret)]
        on: bool,
    }
    let (record, on) = (record::<Switch>(), mudhost_schema::Value::Bool(true));
    assert_eq!(decode::<Switch>(&[2]), Switch { on: true });
    assert_eq!(record.decode(&[2]), Ok(vec![on]));
    assert_eq!(Validator::new(&record).check(&[2]), Ok(()));
    assert!(Validator::new(&record).all_pass(&[0, 1, 2]));
}

#[test]
fn differences_name_each_field() {
    #[derive(Component, Serialize, Deserialize)]
    struct Changed {
        count: u64,
        kind: Choice,
    }
    let differences = Difference::between(&record::<New>(), &record::<Changed>());
    assert_eq!(
        differences.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "- owner: String",
            "~ count: i32 is now u64",
            "- notes: Vec<String>",
            "+ kind: Choice (has no default; with #[data(default)] it needs no migration)"
        ]
    );
    let source = record::<Changed>().to_rust("V1", &record::<New>());
    assert!(source.contains("struct ChangedV1 { count: u64, kind: ChoiceV1 }"), "{source}");
    assert!(source.contains("enum ChoiceV1 { Nothing, One(i64), Named { text: String } }"));
    assert_eq!(
        record::<Changed>().to_rust("V1", &record::<Changed>()),
        "#[derive(Data, Serialize, Deserialize)]\nstruct ChangedV1 { count: u64, kind: Choice }"
    );
}

#[test]
fn an_invalid_value_names_its_field() {
    #[derive(Component, Serialize, Deserialize)]
    struct Gauge {
        #[data(min = 0, at_most = "max")]
        level: i32,
        max: i32,
        #[data(max = 0.1)]
        leak: f32,
    }
    #[derive(Component, Serialize, Deserialize)]
    struct Panel {
        #[data(not_empty, max_len = 3)]
        name: String,
        gauges: Vec<Gauge>,
    }
    let gauge = |level, leak| Gauge { level, max: 10, leak };
    let panel = |name: &str, gauges| Panel { name: name.into(), gauges };
    assert_eq!(complaint(gauge(10, 0.1)), None);
    assert_eq!(complaint(panel("été", vec![gauge(0, 0.0)])), None);
    for (found, expected) in [
        (complaint(gauge(-1, 0.0)), "field `level` must be at least 0, not -1"),
        (complaint(gauge(11, 0.0)), "field `level` must be at most `max` (10), not 11"),
        (complaint(gauge(1, 0.2)), "field `leak` must be at most 0.1, not 0.2"),
        (complaint(gauge(1, f32::NAN)), "field `leak` must be a finite number, not NaN"),
        (complaint(panel("", vec![])), "field `name` must not be empty"),
        (complaint(panel("four", vec![])), "field `name` must have a length of at most 3, not 4"),
        (
            complaint(panel("a", vec![gauge(1, 0.0), gauge(-2, 0.0)])),
            "field `gauges.1.level` must be at least 0, not -2",
        ),
    ] {
        assert_eq!(found.as_deref(), Some(expected));
    }
}

#[test]
fn a_batch_passes_only_if_each_of_its_rows_does() {
    #[derive(Component, Serialize, Deserialize, Clone, Copy)]
    struct Mixed {
        free: f32,
        wide: f64,
        #[data(min = 0, at_most = "free")]
        bounded: f32,
        #[data(max = 5)]
        low: f32,
        whole: i32,
    }
    let good = Mixed { free: 2.0, wide: f64::MAX, bounded: 1.0, low: 5.0, whole: -1 };
    let plain = Mixed { wide: 1.0, whole: 1, ..good };
    let validator = Validator::new(&record::<Mixed>());
    for base in [good, plain] {
        for (last, passes) in [
            (base, true),
            (Mixed { free: f32::INFINITY, ..base }, false),
            (Mixed { wide: f64::NAN, ..base }, false),
            (Mixed { wide: f64::NEG_INFINITY, ..base }, false),
            (Mixed { bounded: 2.5, ..base }, false),
            (Mixed { bounded: -0.5, ..base }, false),
            (Mixed { low: 5.5, ..base }, false),
            (Mixed { low: f32::NAN, ..base }, false),
        ] {
            let mut rows = Vec::new();
            [base, base, last].iter().for_each(|row| encode(row, &mut rows));
            assert_eq!(validator.all_pass(&rows), passes);
        }
    }
}
