//! Runs a Moonshine model: an encoder over the raw samples, then a decoder, one token at a time.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rten::{Model, ModelOptions, NodeId, RunOptions, ThreadPool, Value, ValueOrView, op_registry};
use serde::Deserialize;

use super::model::{self, CONFIG, DECODER, ENCODER, TOKENIZER};
use super::{Heard, RATE};

const START: i32 = 1;
const END: i32 = 2;
/// The natural log of the first token's probability. Above it, near rhymes of "yes" were never seen.
const CONFIDENT: f32 = -0.5;

pub struct Recogniser {
    encoder: Model,
    decoder: Model,
    pieces: HashMap<i32, String>,
    config: Config,
    /// A second thread costs more than it saves on so small a model.
    one_thread: Arc<ThreadPool>,
}

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    decoder_num_hidden_layers: usize,
    decoder_num_key_value_heads: usize,
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, i32>,
}

/// One layer's keys or values, carried from each step to the next.
struct Cache {
    input: NodeId,
    output: NodeId,
    /// These come from the audio, and only the first step makes them.
    is_of_encoder: bool,
    value: Value,
}

impl Recogniser {
    pub fn load(folder: &Path) -> Result<Recogniser> {
        Recogniser::read(folder).map_err(|error| {
            anyhow!(
                "The voice model in {} cannot be used: {error:#}. Run `beckon voice on`.",
                folder.display()
            )
        })
    }

    pub fn transcribe(&self, samples: &[f32]) -> Result<Heard> {
        let input = vec![(
            self.encoder.node_id("input_values")?,
            Value::from_shape([1, samples.len()], samples.to_vec())?.into(),
        )];
        let [encoded] =
            self.encoder.run_n(input, [self.encoder.node_id("last_hidden_state")?], self.options())?;
        let mut caches = self.empty_caches()?;
        let (mut tokens, mut is_confident) = (Vec::new(), false);
        // Past this rate it is repeating itself.
        while tokens.len() < 6 + 7 * samples.len() / RATE as usize {
            let mut logits = self.step(&encoded, tokens.last().copied(), &mut caches)?;
            let total = log_of_sum(&logits);
            // Left to itself, it often ends before a single short word.
            if tokens.is_empty() {
                logits[END as usize] = f32::NEG_INFINITY;
            }
            let (token, logit) =
                (0..).zip(logits).max_by(|(_, one), (_, other)| one.total_cmp(other)).context("no tokens")?;
            if token == END {
                break;
            }
            is_confident |= tokens.is_empty() && logit - total > CONFIDENT;
            tokens.push(token);
        }
        Ok(Heard { text: self.spell(&tokens), is_confident })
    }

    fn read(folder: &Path) -> Result<Recogniser> {
        // Only these are linked into the binary.
        let options = ModelOptions::with_ops(op_registry!(
            Add,
            Cast,
            Concat,
            ConstantOfShape,
            Conv,
            Cos,
            Sin,
            DequantizeLinear,
            Div,
            DynamicQuantizeLinear,
            Equal,
            Erf,
            Expand,
            Gather,
            Greater,
            If,
            InstanceNormalization,
            MatMul,
            MatMulInteger,
            Mul,
            Neg,
            Pow,
            Range,
            ReduceMean,
            Reshape,
            Shape,
            Sigmoid,
            Slice,
            Softmax,
            Sqrt,
            Sub,
            Tanh,
            Transpose,
            Trilu,
            Unsqueeze,
            Where
        ));
        let find = |name| model::find(folder, name);
        let tokenizer: Tokenizer = serde_json::from_slice(&fs::read(find(TOKENIZER)?)?)?;
        Ok(Recogniser {
            encoder: options.load_file(find(ENCODER)?)?,
            decoder: options.load_file(find(DECODER)?)?,
            pieces: tokenizer.model.vocab.into_iter().map(|(piece, token)| (token, piece)).collect(),
            config: serde_json::from_slice(&fs::read(find(CONFIG)?)?)?,
            one_thread: Arc::new(ThreadPool::with_num_threads(1)),
        })
    }

    fn empty_caches(&self) -> Result<Vec<Cache>> {
        let Config { hidden_size, decoder_num_hidden_layers: layers, decoder_num_key_value_heads: heads } =
            self.config;
        let parts = ["decoder.key", "decoder.value", "encoder.key", "encoder.value"];
        let cache = |name: String| {
            Ok(Cache {
                input: self.decoder.node_id(&format!("past_key_values.{name}"))?,
                output: self.decoder.node_id(&format!("present.{name}"))?,
                is_of_encoder: name.contains("encoder"),
                value: Value::from_shape([1, heads, 0, hidden_size / heads.max(1)], Vec::<f32>::new())?,
            })
        };
        (0..layers).flat_map(|layer| parts.map(|part| format!("{layer}.{part}"))).map(cache).collect()
    }

    /// The scores of every token as the one after `previous`.
    fn step(&self, encoded: &Value, previous: Option<i32>, caches: &mut [Cache]) -> Result<Vec<f32>> {
        let id = |name| self.decoder.node_id(name);
        let mut inputs: Vec<(NodeId, ValueOrView)> = vec![
            (id("input_ids")?, Value::from_shape([1, 1], vec![previous.unwrap_or(START)])?.into()),
            (id("use_cache_branch")?, Value::from_shape([1], vec![i32::from(previous.is_some())])?.into()),
            (id("encoder_hidden_states")?, encoded.into()),
        ];
        inputs.extend(caches.iter().map(|cache| (cache.input, (&cache.value).into())));
        let is_renewed = |cache: &Cache| previous.is_none() || !cache.is_of_encoder;
        let outputs: Vec<NodeId> = caches
            .iter()
            .filter(|cache| is_renewed(cache))
            .map(|cache| cache.output)
            .chain([id("logits")?])
            .collect();
        let mut values = self.decoder.run(inputs, &outputs, self.options())?;
        let (_, logits) = values.pop().context("no logits")?.into_shape_vec::<f32, 3>()?;
        caches
            .iter_mut()
            .filter(|cache| is_renewed(cache))
            .zip(values)
            .for_each(|(cache, value)| cache.value = value);
        Ok(logits)
    }

    fn spell(&self, tokens: &[i32]) -> String {
        let bytes = |piece: &String| match piece
            .strip_prefix("<0x")
            .and_then(|hex| u8::from_str_radix(hex.strip_suffix('>')?, 16).ok())
        {
            Some(byte) => vec![byte],
            None => piece.replace('▁', " ").into_bytes(),
        };
        let spelled: Vec<u8> =
            tokens.iter().filter_map(|token| self.pieces.get(token)).flat_map(bytes).collect();
        String::from_utf8_lossy(&spelled).trim().to_owned()
    }

    fn options(&self) -> Option<RunOptions> {
        Some(RunOptions::default().with_thread_pool(Some(self.one_thread.clone())))
    }
}

/// Of the exponentials, leaving out the end token, which the first step may not choose.
fn log_of_sum(logits: &[f32]) -> f32 {
    let others = || logits.iter().zip(0..).filter(|(_, token)| *token != END).map(|(logit, _)| *logit);
    let most = others().fold(f32::NEG_INFINITY, f32::max);
    most + others().map(|logit| (logit - most).exp()).sum::<f32>().ln()
}
