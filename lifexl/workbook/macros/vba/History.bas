Attribute VB_Name = "History"
' What Back goes back to: the board before and after each change, for as long as the workbook is open.
Option Explicit
Option Private Module

Private Const MOST_STATES As Long = 250
Private Const MOST_CELLS As Double = 30000000 ' In all the states together.

Private mStates(1 To MOST_STATES + 1) As String ' Not a Collection, which LibreOffice forgets between two macros.
Private mCount As Long
Private mOwner As String ' The board that they belong to.

' This is called before a change as well as after it, so that Back can also undo what you typed in between.
Public Sub RememberBoard()
    Dim owner As String, state As String, i As Long

    owner = StoreNameOf(BoardSheet) & " " & RowCount & " " & ColumnCount
    If owner <> mOwner Then mCount = 0
    mOwner = owner
    state = LiveNow & ";" & Packed(StoredAges()) & ";" & GenerationNow & ";" & LiveAtStart
    If mCount > 0 Then
        If state = mStates(mCount) Then Exit Sub
    End If
    mCount = mCount + 1
    mStates(mCount) = state
    If mCount > MOST_STATES Or CDbl(mCount - 2) * RowCount * ColumnCount > MOST_CELLS Then
        mCount = mCount - 1
        For i = 1 To mCount
            mStates(i) = mStates(i + 1)
        Next i
    End If
End Sub

' The last state is the board as it is now.
Public Sub GoBack()
    Dim parts As Variant

    If mCount < 2 Then
        Mention "there is nothing to go back to"
        Exit Sub
    End If
    parts = Split(mStates(mCount - 1), ";")
    WriteBoard parts(0), Unpacked(parts(1)), parts(2), parts(3)
    mCount = mCount - 2 ' RememberBoard then adds the board as it was written.
End Sub

' Returns the ages as one text, which takes far less memory than their cells' values.
Private Function Packed(ByVal contents As Variant) As String
    Dim pieces() As String, r As Long

    If IsEmpty(contents) Then Exit Function
    ReDim pieces(0 To UBound(contents))
    For r = 0 To UBound(contents)
        pieces(r) = Join(contents(r), "/")
    Next r
    Packed = Join(pieces, "/")
End Function

Private Function Unpacked(ByVal packedAges As String) As Variant
    Dim result As Variant, entry As Variant, i As Long

    result = NoAges()
    For Each entry In Split(packedAges, "/")
        result(i \ ColumnCount + 1, (i Mod ColumnCount) + 1) = Val(entry)
        i = i + 1
    Next entry
    Unpacked = result
End Function
