#!/usr/bin/env bats
# gpuguard's outputs, held against cuobjdump, the SARIF schema and a browser.

load real

@test "inspect counts as cuobjdump does, on ollama, llama.cpp, cuBLAS and cuBLASLt" {
    for file in "$STACKS"/llama/lib/libggml-cuda.so "$STACKS"/ollama/lib/ollama/cuda_v13/lib{ggml-cuda.so,cublas.so.13,cublasLt.so.13}; do
        # cuobjdump's list leaves out the f of a family target.
        "$STACKS/cuobjdump/bin/cuobjdump" -lelf -lptx "$file" | sed -nE 's/.*\.(sm_[0-9]+a?)f?\.(cubin|ptx)$/\2 \1/p' | sort | uniq -c | awk '{print $2, $3, $1}' >theirs
        gpuguard inspect --format json "$file" |
            jq -r '.files[0].code | map(.target |= rtrimstr("f")) | group_by([.kind, .target])[] | "\(.[0].kind) \(.[0].target) \(map(.count) | add)"' | sort >ours
        [[ -s theirs ]]
        diff <(sort theirs) ours
    done
}

@test "cuBLASLt, which ships containers per architecture, is native on those it covers" {
    run gpuguard check "$STACKS/ollama/lib/ollama/cuda_v13/libcublasLt.so.13" --gpu 6.1,7.5,8.6,9.0,12.0 --format json
    same "$(jq -r '.verdicts[].verdict' <<<"$output" | xargs)" 'incompatible native native native native'
}

@test "inspect reads aarch64 files on this host" {
    printf '.section .nv_fatbin,"a";.incbin "%s"\n' "$CUDA/cuda12.4-sm87-none.fatbin" | aarch64-linux-gnu-gcc -shared -nostdlib -xassembler - -o arm.so
    run -0 gpuguard check arm.so --gpu 'Jetson AGX Orin'
}

@test "SARIF is valid by the 2.1.0 schema" {
    library 'pkg/a b#[1].so' "$MODERN"
    library old.so cuda12.8-sm61+sm86-lz4.fatbin
    : >pkg/empty.so
    gpuguard check "$PWD/pkg/a b#[1].so" --gpu sm_61,sm_86,sm_121 --baseline old.so --format sarif >results.sarif || true
    gpuguard check pkg --format sarif >damaged.sarif || true
    same "$(jq -r '.runs[0].results[].ruleId' results.sarif | sort -u | xargs)" 'no-code-for-gpu support-lost'
    /usr/bin/python3 -m jsonschema -i results.sarif -i damaged.sarif "$STACKS"/sarif/package/lib/schemas/sarif-2.1.0-rtm.5.json
}

browse() {
    local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --user-data-dir="$PWD/profile")
    ((EUID)) || options+=(--no-sandbox)
    env -u LD_LIBRARY_PATH TMPDIR=/tmp timeout 120 chromium "${options[@]}" --dump-dom "file://$PWD/$1" 2>/dev/null
}

@test "the HTML pages show hostile names as text in Chromium" {
    local name='"><img src=x onerror=alert(1)><script>document.title=1<\script>'
    machine driver=580 "gpu=sm_61,name=$name" "$AMPERE"
    library "pkg/$name.so" "$MODERN"
    GPUGUARD_MODE=observe guarded "$HOST" "open=pkg/$name.so" init load raise=4
    gpuguard diagnose --format html >diagnosis.html || true
    gpuguard check pkg --gpu sm_61,sm_86 --format html >check.html || true
    for page in diagnosis check; do
        browse "$page.html" >dom.html
        same "$(xmllint --html --xpath 'count(//img | //script | //*[@onerror] | //*[@src] | //*[@href])' dom.html 2>/dev/null)" 0
        has "$(xmllint --html --xpath 'string(//table[.//*[contains(., "img")]][1])' dom.html 2>/dev/null)" "$name"
        has "$(xmllint --html --xpath 'string((//h3)[1])' dom.html 2>/dev/null)" 'no code for this GPU'
    done
    has "$(cat diagnosis.html)" 'crash: Illegal instruction'
}
