#!/bin/bash
# Install Nextflow from its makers' jars with Maven: install.sh FOLDER VERSION
set -euo pipefail

for program in java mvn; do
    command -v $program > /dev/null || { echo "The Nextflow tests need Java 17 or later and Maven: $program is not on PATH" >&2; exit 1; }
done
mkdir -p "$1/bin"
cd "$1"

dependency() {
    echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>${4:-}</dependency>"
}

case $2 in
    # Two libraries of this release are not published: one is replaced by its predecessor, and one is not needed.
    25.04.4) jars=$(dependency io.nextflow nf-lang 25.04.0; dependency io.nextflow nextflow "$2" \
        '<exclusions><exclusion><groupId>io.seqera</groupId><artifactId>lib-trace</artifactId></exclusion></exclusions>') ;;
    *) jars=$(dependency io.nextflow nextflow "$2") ;;
esac
cat > pom.xml <<END
<project><modelVersion>4.0.0</modelVersion><groupId>local</groupId><artifactId>nextflow</artifactId><version>1</version>
<dependencies>$jars$(dependency org.apache.ivy ivy 2.5.2)</dependencies></project>
END
mvn -B -q dependency:copy-dependencies -DoutputDirectory=lib

opens=$(printf -- '--add-opens=java.base/%s=ALL-UNNAMED ' java.{lang,io,nio,net,util,nio.file.spi} sun.nio.{ch,fs} \
    java.util.{regex,concurrent.locks,concurrent.atomic} sun.net.www.protocol.{http,https,ftp,file} jdk.internal.{misc,vm})
cat > bin/nextflow <<END
#!/bin/sh
export NXF_OFFLINE=true NXF_CLI="nextflow \$*"
exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8 $opens \\
    -cp "\$(dirname "\$0")/../lib/*" nextflow.cli.Launcher "\$@"
END
chmod +x bin/nextflow
