IFS=', ' read -r -a folders <![CDATA[<<<]]> "&shared_folders;"
for folder in "${folders[@]}"; do
    if [[ ! $folder =~ ^(/[A-Za-z0-9_][A-Za-z0-9_.+-]*)+/?$ ]]; then
        echo "shared_folders: '$folder' is not a path like /home" >&amp;2
        exit 1
    fi
done
