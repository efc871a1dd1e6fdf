#!/usr/bin/env bash
# Write the wrappers' test data into a folder: the examples, and what today's tools make of them. Labels are simulated.
set -euo pipefail

examples=$(realpath "$(dirname "$0")/../../examples")
mkdir -p "${1:?usage: make_test_data.sh FOLDER}"
cd "$1"

cp "$examples"/{genome.fa.gz,genes.gtf.gz,transcripts.fa} "$examples"/simulated/*.{bed,vcf} .
gzip -dc genome.fa.gz > genome.fa
printf 'example\thg19\tThe start of human chr20\t${__HERE__}/genome.fa\n' > all_fasta.loc

sed 's/^chr20/twentieth/' peaks.bed > renamed_peaks.bed
printf 'chr20\ttwentieth\n' > aliases.txt
printf 'chr20\t0\t1320000\t0.25\n' > scores.bedgraph
echo SOX12 > gene_list.txt
printf 'learner: logistic\nfeatures: [sequence]\n' > preset.yaml
echo 'features: [flat_1bp, in_peak, listed, not_in_a2]' > tracks_preset.yaml

reference=(--genome genome.fa --annotation genes.gtf.gz --quiet)
m6a-scan "${reference[@]}" --output candidates.tsv
head -n 101 candidates.tsv > part1.tsv
sed 2,101d candidates.tsv > part2.tsv
m6a-label --candidates candidates.tsv --genome genome.fa --sites sites_*.bed --negatives 1 --folds 2 \
    --output labelled.tsv --quiet
m6a-encode "${reference[@]}" --candidates labelled.tsv --output sequence.parquet
m6a-annotate "${reference[@]}" --candidates labelled.tsv --output genomic.parquet
m6a-annotate "${reference[@]}" --candidates part1.tsv --preset witmsg --skip-missing-tracks \
    --save-structure structure.parquet > /dev/null
m6a-train --features sequence.parquet --preset preset.yaml --output sequence.m6a --quiet
m6a-train --features genomic.parquet --learner logistic --output genomic.m6a --quiet
m6a-predict "${reference[@]}" --output predictions.tsv --summary run.json
m6a-study "${reference[@]}" --sites sites_b.bed --skip-missing-tracks --parts papers-mature --folds 2 --trees 10 \
    --max-positives 60 --max-scan 200 --outdir study
mv study/study.json . && rm -r study

# Predictors whose metrics are known: one scores each site with its label, the other with the opposite.
for predictor in perfect opposite; do
    awk -v predictor=$predictor -F '\t' -v OFS='\t' '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "label") label = i; next }
        { print $1, $2, $3, $4, predictor == "perfect" ? $label : 1 - $label, $6 }' labelled.tsv > $predictor.bed
done
