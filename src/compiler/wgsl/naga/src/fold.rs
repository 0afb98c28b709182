//! The built-in functions that naga cannot evaluate in a constant expression. The copy of naga that
//! ../patch.cmake makes calls these. On an error, it leaves the work to the GPU if it can.

use half::f16;
use naga::{Literal, MathFunction, Scalar, ScalarKind};

/// The columns of a matrix or the members of a struct. A vector or a scalar has one.
type Value = Vec<Vec<Literal>>;
type Folded<T> = Result<T, &'static str>;

fn number(literal: Literal) -> f64 {
    match literal {
        Literal::F64(it) | Literal::AbstractFloat(it) => it,
        Literal::F32(it) => it.into(),
        Literal::F16(it) => it.into(),
        Literal::I32(it) => it.into(),
        Literal::U32(it) => it.into(),
        Literal::AbstractInt(it) => it as f64,
        _ => f64::NAN,
    }
}

fn finite(literal: Literal) -> Folded<Literal> {
    if number(literal).is_finite() { Ok(literal) } else { Err("a result that is not finite") }
}

/// Rounds to a floating-point type.
fn float(scalar: Scalar, value: f64) -> Folded<Literal> {
    finite(match scalar {
        Scalar::F16 => Literal::F16(f16::from_f64(value)),
        Scalar::F32 => Literal::F32(value as f32),
        Scalar::F64 => Literal::F64(value),
        _ => Literal::AbstractFloat(value),
    })
}

/// No step overflows unless the result does.
fn ldexp(fraction: f64, exponent: f64) -> f64 {
    let exponent = exponent.clamp(-3000.0, 3000.0) as i32;
    let third = exponent / 3;
    [third, third, exponent - 2 * third].iter().fold(fraction, |it, &step| it * 2f64.powi(step))
}

fn exponent_of(value: f64) -> i32 {
    if value.is_subnormal() {
        return exponent_of(ldexp(value, 64.0)) - 64;
    }
    if value == 0.0 { 0 } else { (value.to_bits() >> 52 & 0x7FF) as i32 - 1022 }
}

fn determinant(columns: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = columns.split_first() else { return 1.0 };
    let terms = first.iter().enumerate().map(|(row, value)| {
        let minor: Vec<_> = rest.iter().map(|it| [&it[..row], &it[row + 1..]].concat()).collect();
        value * determinant(&minor) * if row % 2 == 0 { 1.0 } else { -1.0 }
    });
    terms.sum()
}

/// Joins the low bits of each field into one word.
fn pack(fields: &[f64], encode: impl Fn(f64) -> i64) -> Value {
    let width = 32 / fields.len();
    let bits =
        fields.iter().rev().fold(0, |it, &field| it << width | encode(field) & ((1 << width) - 1));
    vec![vec![Literal::U32(bits as u32)]]
}

fn unpack(word: f64, count: u32, decode: impl Fn(u32) -> Literal) -> Folded<Value> {
    let width = 32 / count;
    let field = |index| (word as u32 >> (index * width)) & ((1 << width) - 1);
    Ok(vec![(0..count).map(|index| finite(decode(field(index)))).collect::<Folded<_>>()?])
}

fn fold_packing(function: MathFunction, fields: &[f64]) -> Folded<Value> {
    use MathFunction as F;
    let scaled =
        |least: f64, one: f64| move |it: f64| (0.5 + one * it.clamp(least, 1.0)).floor() as i64;
    let share = |field: f32, one: f32| Literal::F32((field / one).max(-1.0));
    let word = fields[0];
    Ok(match function {
        F::Pack4x8snorm => pack(fields, scaled(-1.0, 127.0)),
        F::Pack4x8unorm => pack(fields, scaled(0.0, 255.0)),
        F::Pack2x16snorm => pack(fields, scaled(-1.0, 32767.0)),
        F::Pack2x16unorm => pack(fields, scaled(0.0, 65535.0)),
        F::Pack2x16float if fields.iter().any(|it| it.abs() > f16::MAX.into()) => {
            return Err("a number that f16 cannot hold");
        }
        F::Pack2x16float => pack(fields, |it| f16::from_f64(it).to_bits().into()),
        F::Pack4xI8 | F::Pack4xU8 => pack(fields, |it| it as i64),
        F::Pack4xI8Clamp => pack(fields, |it| (it as i8).into()),
        F::Pack4xU8Clamp => pack(fields, |it| (it as u8).into()),
        F::Unpack4x8snorm => unpack(word, 4, |it| share((it as i8).into(), 127.0))?,
        F::Unpack4x8unorm => unpack(word, 4, |it| share(it as f32, 255.0))?,
        F::Unpack2x16snorm => unpack(word, 2, |it| share((it as i16).into(), 32767.0))?,
        F::Unpack2x16unorm => unpack(word, 2, |it| share(it as f32, 65535.0))?,
        F::Unpack2x16float => unpack(word, 2, |it| Literal::F32(f16::from_bits(it as u16).into()))?,
        F::Unpack4xI8 => unpack(word, 4, |it| Literal::I32((it as i8).into()))?,
        F::Unpack4xU8 => unpack(word, 4, Literal::U32)?,
        _ => return Err("constant arguments"),
    })
}

/// The arguments have the types of one of the function's overloads.
#[unsafe(no_mangle)]
fn halyard_fold_math(function: MathFunction, arguments: &[Value]) -> Folded<Value> {
    use MathFunction as F;
    let first = &arguments[0];
    let scalar = first[0][0].scalar();
    let numbers = |column: &Vec<Literal>| column.iter().copied().map(number).collect::<Vec<_>>();
    // A scalar serves for each component.
    let at = |argument: usize, index: usize| {
        let column = &arguments[argument][0];
        number(column[index % column.len()])
    };
    let each = |value: &dyn Fn(usize) -> f64| -> Folded<Vec<Literal>> {
        (0..first[0].len()).map(|index| float(scalar, value(index))).collect()
    };
    let integer = |value: i32| match scalar {
        Scalar::ABSTRACT_FLOAT => Literal::AbstractInt(value.into()),
        _ => Literal::I32(value),
    };
    Ok(match function {
        F::Mix => vec![each(&|i| at(0, i) * (1.0 - at(2, i)) + at(1, i) * at(2, i))?],
        F::SmoothStep => vec![each(&|i| {
            let range = at(1, i) - at(0, i);
            let t = ((at(2, i) - at(0, i)) / range).clamp(0.0, 1.0);
            if range == 0.0 { f64::NAN } else { t * t * (3.0 - 2.0 * t) }
        })?],
        F::Ldexp => vec![each(&|i| ldexp(at(0, i), at(1, i)))?],
        F::QuantizeToF16 => vec![each(&|i| f16::from_f64(at(0, i)).into())?],
        F::Modf => vec![each(&|i| at(0, i).fract())?, each(&|i| at(0, i).trunc())?],
        F::Frexp => vec![
            each(&|i| ldexp(at(0, i), (-exponent_of(at(0, i))).into()))?,
            first[0].iter().map(|&it| integer(exponent_of(number(it)))).collect(),
        ],
        F::Transpose => {
            (0..first[0].len()).map(|row| first.iter().map(|it| it[row]).collect()).collect()
        }
        F::Determinant => {
            let columns: Vec<_> = first.iter().map(numbers).collect();
            vec![vec![float(scalar, determinant(&columns))?]]
        }
        _ => fold_packing(function, &numbers(&first[0]))?,
    })
}

#[unsafe(no_mangle)]
fn halyard_fold_bitcast(components: &[Literal], to: Scalar) -> Folded<Vec<Literal>> {
    const OTHER: &str = "a type other than i32, u32, f32 and f16";
    let mut bytes = Vec::new();
    for component in components {
        match *component {
            Literal::I32(it) => bytes.extend(it.to_le_bytes()),
            Literal::U32(it) => bytes.extend(it.to_le_bytes()),
            Literal::F32(it) => bytes.extend(it.to_le_bytes()),
            Literal::F16(it) => bytes.extend(it.to_le_bytes()),
            _ => return Err(OTHER),
        }
    }
    let literals = bytes.chunks(to.width.into()).map(|chunk| match (to.kind, chunk) {
        (ScalarKind::Sint, &[a, b, c, d]) => Ok(Literal::I32(i32::from_le_bytes([a, b, c, d]))),
        (ScalarKind::Uint, &[a, b, c, d]) => Ok(Literal::U32(u32::from_le_bytes([a, b, c, d]))),
        (ScalarKind::Float, &[a, b, c, d]) => {
            finite(Literal::F32(f32::from_le_bytes([a, b, c, d])))
        }
        (ScalarKind::Float, &[a, b]) => finite(Literal::F16(f16::from_le_bytes([a, b]))),
        _ => Err(OTHER),
    });
    literals.collect()
}
