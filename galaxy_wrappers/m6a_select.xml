<tool id="m6a_select" name="m6A Select" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ranks features and keeps the most useful</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-select
@LEARNING@
@THREADS@
--outdir results
@END@
    ]]></command>
    <inputs>
        <expand macro="learning" auto="None: as for m6A Train"/>
    </inputs>
    <outputs>
        <expand macro="result" name="ranking_plot" format="png" file="results/ranking.png" label="importance of features"/>
        <expand macro="result" name="selection_plot" format="png" file="results/selection.png" label="accuracy by number of features"/>
        <expand macro="result" name="ranking" format="tabular" file="results/ranking.tsv" label="ranking"/>
        <expand macro="result" name="selected" format="yaml" file="results/preset.yaml" label="preset"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="features" value="sequence.parquet" ftype="parquet"/>
            <conditional name="recipe">
                <param name="source" value="history"/>
                <param name="preset" value="preset.yaml" ftype="yaml"/>
            </conditional>
            <output name="selected" ftype="yaml">
                <assert_contents>
                    <has_line line="learner: logistic"/>
                    <has_line_matching expression="- \S+" min="1" max="84"/>
                </assert_contents>
            </output>
            <output name="ranking" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="85"/>
                    <has_text text="importance"/>
                </assert_contents>
            </output>
            <output name="ranking_plot" ftype="png">
                <assert_contents>
                    <has_image_width min="400"/>
                </assert_contents>
            </output>
            <output name="selection_plot" ftype="png">
                <assert_contents>
                    <has_image_width min="400"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows which features tell modified from unmodified sites in your data. It ranks them by importance, adds them to a model
in that order, and keeps as many as do best in cross-validation. The test set is not used. This step is optional, and
comes before **m6A Train**.

**Outputs**

- A **preset** with the chosen features. Give it to **m6A Train**, under *A preset in the history*.
- The **ranking**, as a table and a plot, and a plot of the AUROC by number of features.
    ]]></help>
    <expand macro="citations"/>
</tool>
