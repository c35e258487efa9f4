//! Bytes as text, in whichever encoding they were saved.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text of a whole file, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    unmarked_utf16(bytes).unwrap_or_else(|| guess([bytes, b"\n"])).decode(bytes).0
}

/// A large file that starts with `head`, as bytes that can be cut into lines for a [`LineDecoder`].
pub fn stream<R: Read>(head: &[u8], file: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().encoding(unmarked_utf16(head)).utf8_passthru(true).build(file)
}

/// Decodes a file line by line, since its only accent may be a million rows down, or pasted in from another file.
#[derive(Default)]
pub struct LineDecoder(Option<&'static Encoding>);

impl LineDecoder {
    /// Guessing is slow, so it is done once: from the first line that is not UTF-8, and its like among those `ahead`.
    pub fn decode<'a>(&mut self, line: &'a [u8], ahead: &[u8]) -> Cow<'a, str> {
        str::from_utf8(line).map(Cow::Borrowed).unwrap_or_else(|_| {
            let alike =
                ahead.split_inclusive(|byte| b"\r\n".contains(byte)).filter(|line| str::from_utf8(line).is_err());
            let encoding = self.0.get_or_insert_with(|| guess([line, b"\n"].into_iter().chain(alike.take(100))));
            encoding.decode_without_bom_handling(line).0
        })
    }
}

fn guess<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for piece in pieces {
        detector.feed(piece, false);
    }
    // An accent or two prove little, and a Western domain makes Windows-1252 win such close calls.
    let guess = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    // Units such as `µm` and `km·s` are also common characters in Big5.
    if guess == BIG5 { WINDOWS_1252 } else { guess }
}

/// The libraries follow the web, where UTF-16 has a byte-order mark. A table may lack it.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let is_ascii = |low: usize| head.chunks_exact(2).take(32).all(|pair| pair[1 - low] == 0 && pair[low] >= b'\t');
    (0..2).find(|&low| head.len() >= 8 && is_ascii(low)).map(|low| [UTF_16LE, UTF_16BE][low])
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251};

    use super::*;

    fn streamed(bytes: &[u8]) -> String {
        let (mut narrow, mut decoder) = (Vec::new(), LineDecoder::default());
        stream(bytes, bytes).read_to_end(&mut narrow).unwrap();
        let lines = narrow.split_inclusive(|&byte| byte == b'\n');
        lines.map(|line| decoder.decode(line, &narrow)).collect()
    }

    #[test]
    fn each_encoding_gives_its_text_whole_and_in_lines() {
        let western = ["É", "Cérès", "ø", "Œil", "così", "25µm", "±3", "1\u{a0}234,5", "–2.5", "1’234", "km·s-1"];
        let others = [("Солнце,1\nЗемля", WINDOWS_1251), ("太陽,1\n地球", SHIFT_JIS), ("太阳,1\n地球", GBK)];
        for (words, legacy) in western.map(|words| (words, WINDOWS_1252)).into_iter().chain(others) {
            let text = format!("name,mass,x,y,z,vx,vy,vz,population\n{words},2\n");
            let mut files = vec![legacy.encode(&text).0.into_owned(), UTF_8.encode(&text).0.into_owned()];
            for text in [&text, &format!("\u{feff}{text}")] {
                files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            }
            for bytes in files {
                assert_eq!((decode(&bytes).as_ref(), streamed(&bytes).as_str()), (text.as_str(), text.as_str()));
            }
        }
        assert_eq!(decode("\u{feff}é".as_bytes()), "é");
    }

    #[test]
    fn lines_of_two_encodings_may_share_a_file() {
        assert_eq!(streamed(b"V\xc3\xa9nus\nC\xe9r\xe8s\nV\xc3\xa9nus"), "Vénus\nCérès\nVénus");
    }
}
