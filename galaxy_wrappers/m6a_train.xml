<tool id="m6a_train" name="m6A Train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>learns a model from labelled sites</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-train
@LEARNING@
@THREADS@
--output model.m6a
--summary summary.json
@END@
    ]]></command>
    <inputs>
        <expand macro="learning" auto="None: as for the built-in models, and any tracks"/>
    </inputs>
    <outputs>
        <expand macro="model_outputs" summary="cross-validation"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_features"/>
            <param name="genes" value="mRNA"/>
            <conditional name="recipe">
                <param name="source" value="history"/>
                <param name="preset" value="preset.yaml" ftype="yaml"/>
            </conditional>
            <param name="learner" value="forest"/>
            <output name="output" ftype="npz">
                <assert_contents>
                    <has_archive_member path="model.json">
                        <has_text text="m6aflow model"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="learner" text="forest"/>
                    <has_json_property_with_text property="genes" text="mRNA"/>
                    <has_text_matching expression="&quot;auroc&quot;: 0\.[0-9]+"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="on 84 features"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns to tell modified from unmodified sites in your own data: another species, tissue or method. Cross-validation
turns the model's scores into probabilities and sets its confidence tiers. The test set from **m6A Label** is not used.

@HELP_TRAINING@

**Outputs**

- The **model**, for **m6A Predict**, **m6A Variants** and **m6A Ensemble**. It holds numbers and no code, so it is safe
  to share. The command-line tools read it too.
- The **cross-validation** figures. An AUROC of 0.5 is guessing, and 1 is perfect.
    ]]></help>
    <expand macro="citations"/>
</tool>
