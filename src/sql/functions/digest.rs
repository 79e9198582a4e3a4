//! Digests, checksums and Spark's own hashes.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};
use md5::Md5;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

use super::encoding::hex;
use super::{Args, Function, Kernel, scalar};
use crate::error::Result;
use crate::sql::expr::hash::Algorithm;
use crate::sql::expr::{Expr, errors};
use crate::sql::types::DataType;

pub const FUNCTIONS: &[Function] = &[
    scalar("md5", "binary -> string", |a| a.map1(|bytes: &[u8]| hex(&Md5::digest(bytes)))),
    scalar("sha1 sha", "binary -> string", |a| {
        a.map1(|bytes: &[u8]| hex(&sha1_smol::Sha1::from(bytes).digest().bytes()))
    }),
    scalar("sha2", "binary, int -> string?", |a| a.map2(sha2)),
    scalar("hmac", "binary, binary, string='SHA-256' -> binary?", |a| a.map3(hmac)),
    scalar("crc32", "binary -> bigint", |a| a.map1(|bytes| i64::from(crc32fast::hash(bytes)))),
    hash("hash", "any, any... -> int!", |a| hash_rows(a, Algorithm::Murmur3)),
    hash("xxhash64", "any, any... -> bigint!", |a| hash_rows(a, Algorithm::XxHash64)),
];

const fn hash(name: &'static str, signature: &'static str, kernel: Kernel) -> Function {
    scalar(name, signature, kernel).sees_nulls().in_plans("{name}({*}, 42)").typed(|call| {
        let has_map = call.args.iter().any(|arg| arg.data_type().contains_map());
        if has_map { Err(call.mismatch("HASH_MAP_TYPE", "A map cannot be hashed.")) } else { Ok(()) }
    })
}

fn hash_rows(a: &Args, algorithm: Algorithm) -> Result<ArrayRef> {
    let types: Vec<DataType> = a.call.args.iter().map(Expr::data_type).collect();
    let columns = (0..a.count()).map(|index| a.array(index)).collect::<Result<Vec<_>>>()?;
    Ok(Arc::new(Int64Array::new(algorithm.rows(&columns, &types, a.rows).into(), a.active.cloned())))
}

fn digest(algorithm: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    Some(match algorithm {
        "MD5" => Md5::digest(bytes).to_vec(),
        "SHA1" => sha1_smol::Sha1::from(bytes).digest().bytes().to_vec(),
        "SHA224" => Sha224::digest(bytes).to_vec(),
        "SHA256" => Sha256::digest(bytes).to_vec(),
        "SHA384" => Sha384::digest(bytes).to_vec(),
        "SHA512" => Sha512::digest(bytes).to_vec(),
        _ => return None,
    })
}

fn sha2(bytes: &[u8], bits: i64) -> Option<String> {
    let algorithm = match bits {
        224 => "SHA224",
        0 | 256 => "SHA256",
        384 => "SHA384",
        512 => "SHA512",
        _ => return None,
    };
    digest(algorithm, bytes).map(|digest| hex(&digest))
}

/// RFC 2104.
fn hmac(key: &[u8], message: &[u8], algorithm: &str) -> Result<Vec<u8>> {
    if key.is_empty() {
        return Err(errors::runtime(
            "INVALID_PARAMETER_VALUE.HMAC_CRYPTO_ERROR",
            "22023",
            "The key must not be empty.",
        ));
    }
    let name = algorithm.to_uppercase().replace('-', "");
    let unknown = || {
        errors::runtime(
            "INVALID_PARAMETER_VALUE.HMAC_ALGORITHM",
            "22023",
            format!("{algorithm} is not a hash algorithm."),
        )
    };
    let hash = |bytes: &[u8]| digest(&name, bytes).ok_or_else(unknown);
    let block = if matches!(name.as_str(), "SHA384" | "SHA512") { 128 } else { 64 };
    let mut key = if key.len() > block { hash(key)? } else { key.to_vec() };
    key.resize(block, 0);
    let keyed =
        |pad: u8, rest: &[u8]| hash(&key.iter().map(|byte| byte ^ pad).chain(rest.iter().copied()).collect::<Vec<_>>());
    keyed(0x5c, &keyed(0x36, message)?)
}
