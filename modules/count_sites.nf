// For each class of genes, a line with its name, its known training sites, and the folds that hold them.
process COUNT_SITES {
    input:
    path labelled

    output:
    stdout

    script:
    """
    gzip -dc < ${labelled} | awk -F '\\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[\$i] = i; next }
        \$at["label"] == 1 && \$at["split"] == "train" {
            sites[\$at["class"]]++
            if (!seen[\$at["class"], \$at["fold"]]++) folds[\$at["class"]]++
        }
        END { for (class in sites) print class, sites[class], folds[class] }'
    """

    stub:
    """
    echo mRNA 1000000 5
    echo lncRNA 1000000 5
    """
}
