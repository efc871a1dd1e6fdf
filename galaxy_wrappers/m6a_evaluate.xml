<tool id="m6a_evaluate" name="m6A Evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>measures predictions against known sites</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-evaluate
--predictions
#for $predictor in $predictors
    $linked($predictor.predictions)
#end for
--names
#for $number, $predictor in enumerate($predictors, 1)
    #set $name = str($predictor.names) if $predictor.names else '%d: %s' % ($number, $predictor.predictions.element_identifier)
    ## The tool drops the space, which keeps a name that starts with a dash from being read as an option.
    $quote(' ' + $name)
#end for
#if $labels
    --labels $linked($labels)
#end if
#if $split != 'auto'
    --split $split
#end if
#if str($threshold)
    --threshold=$threshold
#end if
--bootstrap $bootstrap
--seed $seed
--outdir results
@END@
    ]]></command>
    <inputs>
        <repeat name="predictors" title="Predictor" min="1">
            <param argument="--predictions" type="data" format="tabular,tabular.gz,parquet,csv,tsv" label="Scored sites" help="From m6A Predict, or another tool's: BED6 with a score, or a table of chromosome, position, strand and score."/>
            <expand macro="free_text" name="names" label="Name in the tables and plots" help="If empty, the predictor's number and the name of the dataset."/>
        </repeat>
        <expand macro="table" name="labels" optional="true" label="Labelled sites" help="From m6A Label. Not needed if you predicted from feature tables, which carry their labels."/>
        <param argument="--split" type="select" label="Sites to evaluate">
            <option value="auto" selected="true">The test set if there is one, or else all</option>
            <option value="test">The test set</option>
            <option value="train">The training set, which flatters a model</option>
            <option value="all">All</option>
        </param>
        <param argument="--threshold" type="float" optional="true" min="-1000000000" max="1000000000" label="Score from which a site counts as called" help="If empty: confidence low or better for m6A Predict, and 0.5 for other tools."/>
        <param argument="--bootstrap" type="integer" value="1000" min="0" max="100000" label="Bootstrap draws for the 95% intervals" help="0 gives no intervals."/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="result" name="metrics_json" format="json" file="results/metrics.json" label="metrics as JSON"/>
        <expand macro="result" name="precision_recall" format="png" file="results/precision_recall.png" label="precision and recall"/>
        <expand macro="result" name="roc" format="png" file="results/roc.png" label="ROC curves"/>
        <expand macro="result" name="metrics" format="tabular" file="results/metrics.tsv" label="metrics"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <repeat name="predictors">
                <param name="predictions" value="perfect.bed" ftype="bed"/>
            </repeat>
            <repeat name="predictors">
                <param name="predictions" value="opposite.bed" ftype="bed"/>
                <param name="names" value="--seed"/>
            </repeat>
            <param name="labels" value="labelled.tsv" ftype="tabular"/>
            <param name="threshold" value="0.75"/>
            <param name="bootstrap" value="20"/>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_text text="auroc"/>
                    <has_text text="perfect.bed"/>
                </assert_contents>
            </output>
            <output name="metrics_json" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="split" text="test"/>
                    <has_json_property_with_text property="--seed" text="score at least 0.75"/>
                </assert_contents>
            </output>
            <output name="roc" ftype="png">
                <assert_contents>
                    <has_image_width min="400"/>
                </assert_contents>
            </output>
            <output name="precision_recall" ftype="png">
                <assert_contents>
                    <has_image_width min="400"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="1: perfect.bed: AUROC 1.0"/>
                <has_text text="--seed: AUROC 0.0"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tells how well one or more predictors find the known sites, overall, by class of gene and by region. With several, all
are judged on the same sites.

@HELP_TRAINING@

**Outputs**

A table of metrics, the same as JSON, and two plots. The 95% intervals come from drawing whole genes again.

======== ==========================================================================================
Sn, Sp   The share of known sites that are called, and of other sites that are not
ACC, MCC Accuracy, and Matthews correlation: 0 is guessing and 1 is perfect
AUROC    The chance that a known site outscores another site: 0.5 is guessing
AUPRC    The mean share of calls that are right. Compare it with the share of sites that are known
======== ==========================================================================================
    ]]></help>
    <expand macro="citations"/>
</tool>
