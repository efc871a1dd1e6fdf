<tool id="m6a_ensemble" name="m6A Ensemble" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>blends two models</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-ensemble
--model $linked($first.model) $linked($second.model)
@FEATURES@
--genes $genes
@THREADS@
--output model.m6a
--summary summary.json
@END@
    ]]></command>
    <inputs>
        <section name="first" title="First model" expanded="true">
            <expand macro="model" optional="false" label="Model whose share is α" help="From m6A Train, such as one for protein-coding genes."/>
        </section>
        <section name="second" title="Second model" expanded="true">
            <expand macro="model" optional="false" label="Model whose share is 1 − α" help="From m6A Train, such as one for lncRNA genes."/>
        </section>
        <expand macro="features"/>
        <expand macro="genes" label="The blend should suit"/>
    </inputs>
    <outputs>
        <expand macro="model_outputs" summary="choice of alpha"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <section name="first">
                <param name="model" value="sequence.m6a" ftype="npz"/>
            </section>
            <section name="second">
                <param name="model" value="genomic.m6a" ftype="npz"/>
            </section>
            <expand macro="test_features"/>
            <output name="output" ftype="npz">
                <assert_contents>
                    <has_archive_member path="model.json">
                        <has_text text="alpha"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text_matching expression="&quot;alpha&quot;: (0\.[0-9]|1\.0)\b"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="the share of sequence.m6a"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Few m6A sites are known in lncRNAs and many in mRNAs. LITHOPHONE's answer is to train a model on each and to blend the
two: α × first + (1 − α) × second. This tool tries α = 0, 0.1 ... 1 in cross-validation on the class of genes that you
choose, and keeps the best. The test set is not used.

Give the feature tables that both models were trained on. The workflow *Train an m6A ensemble* runs every step.

**Outputs**

- The blended **model**, for **m6A Predict** and **m6A Variants**.
- The AUROC at each α, and the α chosen.
    ]]></help>
    <expand macro="citations"/>
</tool>
