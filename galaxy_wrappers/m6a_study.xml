<tool id="m6a_study" name="m6A Study" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>repeats the LITHOPHONE and WITMSG experiments on your sites</description>
    <macros>
        <import>macros.xml</import>
        <xml name="test_study">
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="LITHOPHONE"/>
                </assert_contents>
            </output>
            <output_collection name="tables" type="list">
                <element name="cross_validation" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="papers\t.*mature\t.*forest\t.*\t0\.[0-9]+\t.*"/>
                        <not_has_text text="strict"/>
                    </assert_contents>
                </element>
            </output_collection>
        </xml>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-study
#if $task.kind == 'combine'
    --combine $all_linked($task.combine)
#else
    #set $sequences, $known, $min_support, $tracks = $task.sequences, $task.known, $task.min_support, $task.tracks
    @ANNOTATED_GENOME@
    #if $task.mature_annotation
        --mature-annotation $linked($task.mature_annotation)
    #end if
    @KNOWN_SITES@
    @TRACKS@
    $task.skip_missing_tracks
    --parts #echo ' '.join(str($task.parts).split(','))#
    --motif '$task.design.motif'
    --folds $task.design.folds
    --negatives $task.design.negatives
    --trees $task.design.trees
    --svm-rows $task.design.svm_rows
    #if str($task.design.max_positives)
        --max-positives $task.design.max_positives
    #end if
    #if str($task.design.max_scan)
        --max-scan $task.design.max_scan
    #end if
    --seed $task.design.seed
#end if
@THREADS@
--outdir results
@END@
    ]]></command>
    <inputs>
        <conditional name="task">
            <param name="kind" type="select" label="Task">
                <option value="run" selected="true">Run the study, or parts of it</option>
                <option value="combine">Join parts that were run apart</option>
            </param>
            <when value="run">
                <conditional name="sequences">
                    <expand macro="source"/>
                    <expand macro="when_genome">
                        <expand macro="annotation"/>
                    </expand>
                </conditional>
                <expand macro="annotation" name="mature-annotation" optional="true" label="Another annotation for spliced RNA" help="Without one, the same genes serve every part."/>
                <expand macro="known_sites"/>
                <expand macro="tracks" help="The papers' conservation scores, protein-binding sites and housekeeping genes."/>
                <expand macro="skip_missing_tracks"/>
                <param argument="--parts" type="select" multiple="true" optional="false" label="Parts">
                    <option value="papers-mature" selected="true">LITHOPHONE on spliced RNA, as published</option>
                    <option value="strict-mature" selected="true">LITHOPHONE on spliced RNA, strictly tested</option>
                    <option value="papers-full" selected="true">LITHOPHONE on pre-RNA, as published</option>
                    <option value="strict-full" selected="true">LITHOPHONE on pre-RNA, strictly tested</option>
                    <option value="papers-intron" selected="true">WITMSG on introns, as published</option>
                    <option value="strict-intron" selected="true">WITMSG on introns, strictly tested</option>
                </param>
                <section name="design" title="Design and size">
                    <expand macro="motif"/>
                    <param argument="--folds" type="integer" value="10" min="2" max="100" label="Folds of cross-validation"/>
                    <param argument="--negatives" type="integer" value="5" min="1" max="1000000" label="Unmodified sites for each known one, in the strict test"/>
                    <param argument="--trees" type="integer" value="500" min="1" max="5000" label="Trees in a forest"/>
                    <param argument="--svm-rows" type="integer" value="10000" min="60" max="30000" label="Most sites that a support vector machine learns from"/>
                    <param argument="--max-positives" type="integer" optional="true" min="1" max="1000000000" label="Most known sites to draw from a set" help="If empty, all."/>
                    <param argument="--max-scan" type="integer" optional="true" min="1" max="1000000000" label="Most candidates to score in a scan" help="If empty, all. With a limit, the count of predicted sites is an estimate."/>
                    <expand macro="seed"/>
                </section>
            </when>
            <when value="combine">
                <param argument="--combine" type="data" format="json" multiple="true" label="Results of the parts" help="The JSON output of each run."/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <collection name="tables" type="list" label="${tool.name} on ${on_string}: tables">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="results" format="tabular"/>
        </collection>
        <expand macro="result" name="results" format="json" file="results/study.json" label="results as JSON"/>
        <expand macro="result" name="report" format="html" file="results/study.html" label="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="task">
                <param name="kind" value="run"/>
                <expand macro="test_cached_genome"/>
                <param name="mature_annotation" value="genes.gtf.gz" ftype="gtf.gz"/>
                <conditional name="known">
                    <param name="grouping" value="files"/>
                    <param name="sites" value="sites_a1.bed,sites_b.bed" ftype="bed"/>
                </conditional>
                <param name="skip_missing_tracks" value="true"/>
                <param name="parts" value="papers-mature"/>
                <section name="design">
                    <param name="folds" value="2"/>
                    <param name="trees" value="10"/>
                    <param name="max_positives" value="60"/>
                    <param name="max_scan" value="200"/>
                </section>
            </conditional>
            <expand macro="test_study"/>
        </test>
        <test expect_num_outputs="3">
            <conditional name="task">
                <param name="kind" value="combine"/>
                <param name="combine" value="study.json" ftype="json"/>
            </conditional>
            <expand macro="test_study"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Runs the experiments of the LITHOPHONE and WITMSG papers on your known sites: it compares learners, blends mRNA and
lncRNA models, ranks features and scans the genome. Each experiment is run as published, and again under a strict test,
in which no gene lies on both sides of a split and no feature is made from the labels. The strict figures are the ones
to expect on new genes.

On a whole genome this is a long job. Lower the limits under *Design and size* for a first look, or run the parts as
separate jobs and join them. To predict sites, you need none of this: use **m6A Predict**.

**Outputs**

A **report** with the tables and plots, the **tables** alone, and all the results as JSON.
    ]]></help>
    <expand macro="citations"/>
</tool>
