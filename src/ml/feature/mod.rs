//! Feature transformers, and the estimators that fit them. Each file has a family: its checks of the input, the
//! queries that fit it, and the function that its expressions call.

mod assembler;
mod categories;
mod formula;
mod formula_terms;
mod mapping;
mod numbers;
mod scalers;
mod selectors;
mod text;

pub use assembler::Assembly;
pub use mapping::Mapping;
pub use text::index_of;

use super::{Dataset, Datum, Stage, libsvm, unknown};
use crate::error::Result;
use crate::sql::functions::register_udf;

pub fn register() {
    register_udf::<Assembly>();
    register_udf::<categories::Coding>();
    register_udf::<Mapping>();
    register_udf::<numbers::Buckets>();
    register_udf::<text::Text>();
}

/// What the stage's model is made of.
pub async fn fit(stage: &Stage, data: &mut Dataset<'_>) -> Result<Datum> {
    let learned = match stage.name.as_str() {
        "ChiSqSelector" => selectors::fit_chi_square(stage, data).await,
        "CountVectorizer" => text::fit_vocabulary(stage, data).await,
        "IDF" => scalers::fit_idf(stage, data).await,
        "Imputer" => return numbers::fit_surrogates(stage, data).await,
        "ReadLibsvm" => return libsvm::measure(data).await,
        "MaxAbsScaler" | "MinMaxScaler" | "StandardScaler" => scalers::fit_summary(stage, data).await,
        "OneHotEncoder" => categories::fit_sizes(stage, data).await,
        "PCA" => scalers::fit_components(stage, data).await,
        "QuantileDiscretizer" => numbers::fit_splits(stage, data).await,
        "RFormula" => formula::plan(stage, data).await,
        "RobustScaler" => scalers::fit_quantiles(stage, data).await,
        "StringIndexer" => categories::fit_labels(stage, data).await,
        "VarianceThresholdSelector" => selectors::fit_variance(stage, data).await,
        "VectorAssembler" => assembler::measure(stage, data).await,
        "VectorIndexer" => categories::fit_category_maps(stage, data).await,
        _ => Err(unknown(stage)),
    };
    learned.map(Datum::dict)
}

/// The parts of a model, under the names that Spark saves them by.
type Learned = Vec<(&'static str, Datum)>;

pub fn transform(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let transform = match stage.name.as_str() {
        "Binarizer" => numbers::binarize,
        "Bucketizer" => numbers::bucketize,
        "ChiSqSelectorModel" | "VarianceThresholdSelectorModel" => selectors::select,
        "CountVectorizerModel" | "HashingTF" => text::count_terms,
        "ElementwiseProduct"
        | "IDFModel"
        | "MaxAbsScalerModel"
        | "MinMaxScalerModel"
        | "Normalizer"
        | "PCAModel"
        | "PolynomialExpansion"
        | "RobustScalerModel"
        | "StandardScalerModel" => scalers::map_vectors,
        "FeatureHasher" => text::hash_features,
        "ImputerModel" => numbers::impute,
        "IndexToString" => categories::index_to_string,
        "Interaction" => assembler::interact,
        "NGram" | "RegexTokenizer" | "Tokenizer" => text::tokenize,
        "OneHotEncoderModel" => categories::encode,
        "ReadLibsvm" => libsvm::read,
        "RFormulaModel" => formula::finish,
        "StopWordsRemover" => text::remove_stop_words,
        "StringIndexerModel" => categories::index_strings,
        "VectorAssembler" => assembler::assemble,
        "VectorIndexerModel" => categories::index_vectors,
        "VectorSizeHint" => assembler::hint_size,
        "VectorSlicer" => selectors::slice,
        "WriteLibsvm" => libsvm::write,
        _ => return Err(unknown(stage)),
    };
    transform(stage, data)
}
