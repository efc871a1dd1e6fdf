#!/bin/sh
# Run the tools once on the examples in folder $1, so that the image holds their compiled code.
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp -R "$1"/. "$scratch"
cd "$scratch"
reference="--genome genome.fa.gz --annotation genes.gtf.gz"
features="--features sequence.parquet genomic.parquet"

m6a-predict --fasta transcripts.fa --explain --output fasta.tsv
m6a-predict $reference --mode full --summary run.json --output full.tsv.gz
m6a-predict $reference --regions simulated/peaks.bed --explain --output peaks.tsv
m6a-merge --chunks full.tsv.gz --output sites.tsv.gz
m6a-report --predictions sites.tsv.gz --annotation genes.gtf.gz --summary run.json --outdir report
m6a-variants $reference --vcf simulated/variants.vcf --output variants.tsv

printf 'chr20\t0\t1000000\t0.5\n' > score.bedGraph
echo 'scores: {score: score.bedGraph}' > tracks.yaml
m6a-scan $reference --output candidates.tsv.gz
m6a-label --candidates candidates.tsv.gz --genome genome.fa.gz --sites simulated/samplesheet.csv --folds 2 --output labelled.tsv.gz
m6a-encode $reference --candidates labelled.tsv.gz --output sequence.parquet
m6a-annotate $reference --candidates labelled.tsv.gz --tracks tracks.yaml --output genomic.parquet
m6a-train $features --output boosted.m6a
m6a-train $features --learner knn --output knn.m6a
m6a-ensemble $features --model boosted.m6a knn.m6a --output ensemble.m6a
m6a-predict $features --model ensemble.m6a --output scored.tsv.gz
m6a-evaluate --predictions scored.tsv.gz --bootstrap 10 --outdir evaluation
